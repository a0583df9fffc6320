"""What a table means: the role, kind, coding and missing codes of each column, and why."""
