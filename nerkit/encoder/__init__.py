"""Pretrained encoders: finding, loading, and the fast CPU path."""
