"""Deadlines for each connection, so that a client which goes quiet holds nothing for long.

uvicorn has one only for the time between a response and the next request's first byte.
"""

import asyncio
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

from shikaku_sat.service import settings

_SECONDS_BETWEEN_LOOKS = 0.5


class WatchedConnection(H11Protocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._is_stopping = False
        # What it is waiting for, since when, and the most bytes that it has had still to send.
        self._phase: tuple[str, object] = ("request", None)
        self._since, self._most_unsent = self.loop.time(), 0
        self._timer = self.loop.call_later(_SECONDS_BETWEEN_LOOKS, self._look)
        if len(self.connections) > settings.MAX_CONNECTIONS:
            # Refusing the newcomer would let silent connections lock everyone out.
            longest_silent = min((each for each in self._all() if each._is_silent()), key=lambda each: each._since)
            longest_silent._drop()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        self._is_stopping = True
        super().shutdown()

    def _all(self) -> list[Any]:
        return list(self.connections)

    def _unsent(self) -> int:
        return self.transport.get_write_buffer_size()

    def _is_silent(self) -> bool:
        return not self._unsent() and (self.cycle is None or self.cycle.response_complete)

    def _drop(self) -> None:
        self.connections.discard(self)
        self.transport.abort()

    def _look(self) -> None:
        # A pipelined request is a new cycle, but earns no more time for an answer that is still unread.
        phase = ("reader", None) if self._unsent() else ("request" if self._is_silent() else "job", self.cycle)
        if phase != self._phase:
            self._phase, self._since, self._most_unsent = phase, self.loop.time(), 0
        self._most_unsent = max(self._most_unsent, self._unsent())
        if self.loop.time() - self._since > self._allowance() or self._hoards():
            self._drop()
        else:
            self._timer = self.loop.call_later(_SECONDS_BETWEEN_LOOKS, self._look)

    def _allowance(self) -> float:
        """Seconds. A body and a job have limits of their own."""
        if self._phase[0] == "reader":
            usual = settings.SILENT_SECONDS + self._most_unsent / settings.SLOWEST_READING
            return settings.READING_SECONDS_WHEN_STOPPING if self._is_stopping else usual
        return settings.SILENT_SECONDS if self._phase[0] == "request" else float("inf")

    def _hoards(self) -> bool:
        """Whether unread answers take too much memory, and this one has been unread the longest."""
        if self._phase[0] != "reader":
            return False
        unread = [each for each in self._all() if each._phase[0] == "reader"]
        is_too_much = sum(each._unsent() for each in unread) > settings.MAX_UNREAD_BYTES
        return is_too_much and self is min(unread, key=lambda each: each._since)
