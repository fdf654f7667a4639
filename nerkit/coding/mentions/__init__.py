"""Codes from mentions: tag them, then link each to a code."""
