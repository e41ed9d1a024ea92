"""Making a puzzle with exactly one solution, or with exactly N."""
