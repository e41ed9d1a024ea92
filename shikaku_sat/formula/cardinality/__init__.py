"""Saying with clauses that at most, at least or exactly k literals are true."""
