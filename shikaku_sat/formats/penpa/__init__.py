"""Penpa+ links. They are decoded, never fetched."""
