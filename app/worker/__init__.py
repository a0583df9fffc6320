"""Claims jobs, and runs each in a warm child process."""
