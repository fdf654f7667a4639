"""Ranked codes for whole documents."""
