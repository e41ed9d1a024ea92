"""Making, repairing and surveying puzzles."""
