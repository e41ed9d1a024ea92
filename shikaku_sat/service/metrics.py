"""Prometheus metrics."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from shikaku_sat.runtime.limits import LONGEST_TIMEOUT

# A request may wait for a worker, have its puzzle read, and only then use up its time limit.
_LONGEST_IN_TIMEOUTS = 4


def _buckets(timeout: float) -> list[float]:
    """The library's own, which end at 10 s, and then doubling."""
    bounds = list(Histogram.DEFAULT_BUCKETS[:-1])
    while bounds[-1] < _LONGEST_IN_TIMEOUTS * min(timeout, LONGEST_TIMEOUT):
        bounds.append(2 * bounds[-1])
    return bounds


class Metrics:
    def __init__(self, timeout: float) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter("shikaku_requests", "Requests answered.", ["route", "code"], registry=registry)
        self._seconds = Histogram(
            "shikaku_request_seconds", "Time to answer.", ["route"], registry=registry, buckets=_buckets(timeout)
        )
        self.cut_short = Counter("shikaku_cut_short", "Jobs ended by a limit or a crash.", ["cause"], registry=registry)
        self.busy = Gauge("shikaku_workers_busy", "Workers not free for a request.", registry=registry)
        self.queued = Gauge("shikaku_queue_length", "Requests waiting for a worker.", registry=registry)

    def observe(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)
