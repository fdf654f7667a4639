"""Cross-validation, comparing runs and tuning."""
