"""Puzzle to formula: one file a model."""
