"""Compare methods by cross-validation, or score a trained classifier on new rows."""
