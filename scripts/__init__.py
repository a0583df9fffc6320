"""What maintains the project's generated files."""
