"""Formulas and their text forms. Nothing here knows Shikaku."""
