"""The backends, by name."""

from collections.abc import Iterator
from importlib import import_module

from shikaku_sat.backends.base import Backend
from shikaku_sat.runtime.plugins import Registry

# Each has a tuple of BACKENDS. They are imported one by one, so that a command pays for few that it does not use.
_MODULES = "pysat.solvers", "z3", "cpsat", "dfs"


def _ours() -> Iterator[Backend]:
    for module in _MODULES:
        yield from import_module(f"{__package__}.{module}").BACKENDS


BACKENDS = Registry("backend", "shikaku_sat.backends", Backend, _ours, lambda each: [each.name, *each.aliases])


def is_ours(backend: Backend) -> bool:
    """Whether all of its code is in this package. A subclass of one of ours is a plugin."""
    return type(backend).__module__.startswith(f"{__package__}.")
