"""What passes between us and other programs: exported formulas, their solvers' output, and certificates."""
