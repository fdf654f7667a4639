"""A pretrained encoder, read as it is and fine-tuned on top."""
