"""Proofs that a puzzle has one solution or none, which others can check."""
