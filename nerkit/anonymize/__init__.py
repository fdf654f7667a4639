"""Hiding people in texts: what to hide, whose name it is, and what replaces it."""
