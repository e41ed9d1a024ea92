"""Grids of cells as people type and paste them."""
