"""Sets of puzzles: packs, books and surveys."""
