"""Puzzles, solutions, the rule checker and candidate rectangles."""
