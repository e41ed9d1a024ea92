"""Solve, count, explain, generate and benchmark Shikaku puzzles with SAT and SMT solvers.

`__all__` and `shikaku_sat.interfaces` are the public API. Everything else is private.
"""

import lazy_loader

# The names are listed in `__init__.pyi`. Each loads on first use, so that a command pays only for what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
