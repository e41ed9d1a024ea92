"""Formulas as text for other solvers, and what those solvers print."""
