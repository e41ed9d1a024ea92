"""Reading what other solvers print: a verdict, a model, and totals of their work."""
