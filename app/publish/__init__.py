"""Stored results as figures, as a report, and in other programs' formats."""
