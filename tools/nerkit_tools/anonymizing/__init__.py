"""Anonymising files: plain text in and out, the key, and the review page."""
