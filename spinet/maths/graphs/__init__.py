"""What follows from a matrix of weights alone, whichever model estimated it."""
