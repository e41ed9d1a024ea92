"""What the operator decides, and the refusal of a request that goes beyond it."""

import os
from typing import NamedTuple

from shikaku_sat.errors import UsageError

TOKEN_VARIABLE = "SHIKAKU_SAT_TOKEN"

# These keep one answer from exhausting the server, whatever the other limits are.
MAX_RECTANGLES = 500_000
MAX_TEXT_CHARACTERS = 64 << 20
BODY_SECONDS = 30
# Bodies that are still arriving may together be this many of the largest. Small ones are always let in.
BODIES_ARRIVING = 32
SMALL_BODY = 16 << 10


class Settings(NamedTuple):
    jobs: int = max(2, min(8, os.cpu_count() or 2))
    queue: int = 64
    timeout: float = 30
    memory: int = 1024
    max_body: int = 1 << 20
    max_cells: int = 100_000
    max_solutions: int = 100
    # About as many 10x10 grids as the largest body holds.
    max_batch: int = 5_000
    token: str | None = None
    cors_origins: tuple[str, ...] = ()
    allowed_hosts: tuple[str, ...] = ()


# The settings that /v1/limits tells, and what each means.
TOLD = {
    "timeout": "The most seconds that a request gets.",
    "memory": "The most MiB that a request gets.",
    "max_body": "The most bytes in a request's body.",
    "max_cells": "The most cells on a board.",
    "max_solutions": "The most solutions, or new puzzles, in one reply.",
    "max_batch": "The most puzzles in one batch.",
}


class RefusalError(UsageError):
    """A request that the server will not take, with its HTTP status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status, message)
        self.status = status

    def __str__(self) -> str:
        return str(self.args[1])
