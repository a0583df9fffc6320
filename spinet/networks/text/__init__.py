"""What is said of an estimate: its methods paragraph and its warnings."""
