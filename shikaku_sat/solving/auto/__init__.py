"""The `auto` backend, and the strategies that it has."""
