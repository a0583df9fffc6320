"""What a user calls and gets back, wherever the work is done."""
