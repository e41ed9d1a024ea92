"""The backends, by name."""

from shikaku_sat.backends import cpsat, dfs, pysat, z3
from shikaku_sat.backends.base import Backend

BACKENDS: tuple[Backend, ...] = (*pysat.BACKENDS, z3.Z3(), cpsat.CpSat(), dfs.Dfs())

BY_NAME = {name: backend for backend in BACKENDS for name in (*backend.aliases, backend.name)}
