"""The BiLSTM-CRF: trained in Keras, run in NumPy."""
