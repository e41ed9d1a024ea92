"""Puzzles and results for the eye: coloured text, pictures and charts."""
