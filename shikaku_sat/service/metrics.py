"""Prometheus metrics."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._requests = Counter("shikaku_requests", "Requests answered.", ["route", "code"], registry=registry)
        self._seconds = Histogram("shikaku_request_seconds", "Time to answer.", ["route"], registry=registry)
        self.cut_short = Counter("shikaku_cut_short", "Jobs ended by a limit or a crash.", ["cause"], registry=registry)
        self.busy = Gauge("shikaku_workers_busy", "Workers not free for a request.", registry=registry)
        self.queued = Gauge("shikaku_queue_length", "Requests waiting for a worker.", registry=registry)

    def observe(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)
