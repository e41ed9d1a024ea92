"""Puzzles that fit on one line: links and game IDs, and the files of the programs that make those."""
