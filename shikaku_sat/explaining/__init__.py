"""Why a puzzle has the verdict it has: the ladder of rules, steps, hints, conflicts and grades."""
