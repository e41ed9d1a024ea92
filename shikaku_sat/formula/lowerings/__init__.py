"""A lowering says the same as a formula in a poorer language, so that more solvers can take it."""
