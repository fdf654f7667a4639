"""Spans, tokens, sentences, windows, BIO tags and their decoding."""
