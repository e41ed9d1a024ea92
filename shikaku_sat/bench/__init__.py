"""Comparing solvers: the run matrix, its results file and the report."""
