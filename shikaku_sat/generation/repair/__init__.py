"""Making an ambiguous or unsolvable puzzle unique."""
