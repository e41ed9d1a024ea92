"""What the operator decides, and the refusal of a request that goes beyond it."""

import os
from typing import NamedTuple

from shikaku_sat.errors import UsageError

TOKEN_VARIABLE = "SHIKAKU_SAT_TOKEN"

# These keep one answer from exhausting the server, whatever the other limits are.
MAX_RECTANGLES = 500_000
MAX_TEXT_CHARACTERS = 64 << 20
BODY_SECONDS = 30


class Settings(NamedTuple):
    jobs: int = max(2, min(8, os.cpu_count() or 2))
    queue: int = 64
    timeout: float = 30
    memory: int = 1024
    max_body: int = 1 << 20
    max_cells: int = 100_000
    max_solutions: int = 100
    token: str | None = None
    cors_origins: tuple[str, ...] = ()


class RefusalError(UsageError):
    """A request that the server will not take, with its HTTP status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status, message)
        self.status = status

    def __str__(self) -> str:
        return str(self.args[1])
