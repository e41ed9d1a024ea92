"""The backends, by name."""

from shikaku_sat.backends import cpsat, dfs, pysat, z3
from shikaku_sat.backends.base import Backend
from shikaku_sat.runtime.plugins import Registry

BACKENDS: Registry[Backend] = Registry(
    "backend",
    "shikaku_sat.backends",
    Backend,
    (*pysat.BACKENDS, z3.Z3(), cpsat.CpSat(), dfs.Dfs()),
    lambda backend: [backend.name, *backend.aliases],
)


def is_ours(backend: Backend) -> bool:
    """Whether all of its code is in this package. A subclass of one of ours is a plugin."""
    return type(backend).__module__.startswith(f"{__package__}.")
