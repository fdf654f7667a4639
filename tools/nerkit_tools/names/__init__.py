"""Grouping names in files: reading mentions, fitting and scoring a grouper, dendrograms."""
