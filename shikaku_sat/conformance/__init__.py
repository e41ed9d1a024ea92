"""Holding an encoder or a backend to a brute force: ours, and any plugin."""
