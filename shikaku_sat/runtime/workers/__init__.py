"""Processes that run jobs under limits, and the pools that own them."""
