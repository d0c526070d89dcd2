"""Prometheus metrics. No label holds a token, a worker's id or text."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import InstrumentedAttribute

from paragate.services.core.backend import Backend, Transaction
from paragate.store.tables import Delivery, Project, Submission

HINT_SECONDS = Histogram(
    "paragate_hint_seconds",
    "From a parsed draft to its hints, waiting included.",
    ["depth"],
    buckets=(0.0005, 0.001, 0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
)
HINTS_SHED = Counter("paragate_hints_shed", "Hints left out under load.", ["depth"])
for _depth in ("quick", "deep"):  # a rate needs the zero before the first
    HINTS_SHED.labels(_depth)


@dataclass(frozen=True, eq=False)
class _Gauges(Collector):
    gauges: list[Metric]

    def collect(self) -> Iterator[Metric]:
        yield from self.gauges


async def exposition(backend: Backend) -> bytes:
    """This node's hints, summed over its web processes, and the whole database's queues."""
    async with backend.read() as tx:
        unassessed = Submission.assess_at.is_not(None)
        held = Submission.project_id.in_(select(Project.id)) & (Submission.decision == "hold")
        gauges = [
            *await _queue(
                tx, "backlog", "unassessed submission", Submission.submitted_at, unassessed
            ),
            *await _queue(tx, "holds", "held submission", Submission.decided_at, held),
            *await _queue(
                tx, "outbox", "undelivered event", Delivery.created_at, Delivery.state == "pending"
            ),
        ]
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    registry.register(_Gauges(gauges))
    return generate_latest(registry)


async def _queue(
    tx: Transaction,
    name: str,
    item: str,
    since: InstrumentedAttribute[datetime | None] | InstrumentedAttribute[datetime],
    waiting: ColumnElement[bool],
) -> list[Metric]:
    count, oldest = (
        await tx.db.execute(select(func.count(), func.min(since)).where(waiting))
    ).one()
    age = (tx.now - oldest).total_seconds() if oldest else 0
    return [
        GaugeMetricFamily(f"paragate_{name}", f"Each {item}.", value=count),
        GaugeMetricFamily(f"paragate_{name}_oldest_seconds", f"The oldest {item}.", value=age),
    ]
