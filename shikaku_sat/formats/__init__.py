"""Puzzles and answers as text and pictures."""
