"""What follows from a puzzle without a solver."""
