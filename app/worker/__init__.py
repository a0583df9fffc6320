"""Claims jobs, and runs them in warm child processes."""
