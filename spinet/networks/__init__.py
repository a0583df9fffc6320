"""Networks as users see them: requests, results, edits, exports and figures."""
