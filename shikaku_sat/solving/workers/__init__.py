"""Processes that can be killed: the only way to stop some solvers, or to outlive their crashes."""
