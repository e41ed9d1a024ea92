"""Puzzles in JSON, as other programs write them."""
