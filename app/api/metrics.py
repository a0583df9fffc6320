"""Prometheus metrics. Those of jobs come from the database, so they cover every worker."""

from collections.abc import Iterator
from functools import cache

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.metrics_core import GaugeMetricFamily

from app.service.service import Service
from app.store.schema import Row

_BUCKETS = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60)


class Metrics:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._census: list[Row] | None = None
        self._registry = CollectorRegistry()
        requests = Histogram(
            "spinet_http_request_seconds",
            "The time to answer a request.",
            ("method", "route", "status"),
            buckets=_BUCKETS,
            registry=self._registry,
        )
        self._requests = cache(requests.labels)
        ProcessCollector(registry=self._registry)
        self._registry.register(self)

    def count_request(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests(method, route, status).observe(seconds)

    def as_text(self, census: list[Row] | None) -> bytes:
        """`census` is None while the database does not answer."""
        self._census = census
        return generate_latest(self._registry)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        cached = self._service.cache.n_bytes
        yield GaugeMetricFamily("spinet_cache_bytes", "Models and tables in memory.", cached)
        census = self._census
        yield GaugeMetricFamily("spinet_database_up", "1 if it answers.", census is not None)
        if census is None:
            return
        for name, meaning, column in (
            ("spinet_jobs", "The jobs in the database.", "n_jobs"),
            ("spinet_job_attempts", "Their attempts. More than jobs means retries.", "attempts"),
            ("spinet_job_seconds", "Their time from start to end, summed.", "seconds"),
        ):
            family = GaugeMetricFamily(name, meaning, labels=("kind", "state"))
            for row in census:
                family.add_metric((row.kind, row.state), getattr(row, column) or 0)
            yield family
        wait = max((row.oldest for row in census if row.state == "queued"), default=0)
        yield GaugeMetricFamily("spinet_queue_age_seconds", "Of the oldest queued job.", wait)
