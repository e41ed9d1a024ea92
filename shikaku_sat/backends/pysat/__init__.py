"""The solvers that python-sat ships."""
