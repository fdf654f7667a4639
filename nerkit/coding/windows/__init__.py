"""Codes from a pretrained encoder that reads overlapping windows."""
