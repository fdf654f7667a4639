"""Codes for whole documents: the files, and the work behind ``nerkit codes``."""
