"""What a long-running process has started so far. It fills this in, and its health checks read it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from transom.broker import Broker
from transom.config import Config
from transom.store import Store
from transom_gateway.rates import Rates

if TYPE_CHECKING:
    from transom_gateway.gateway import Gateway
    from transom_workers.worker import Worker


@dataclass(slots=True)
class ProcessState:
    config: Config
    store: Store
    broker: Broker
    stopping: asyncio.Event
    receives: bool
    works: bool
    opened: bool = False
    gateways: Sequence["Gateway"] = ()
    worker: "Worker | None" = None
    rates: Rates = field(default_factory=Rates)

    @property
    def worker_started(self) -> bool:
        return self.worker is not None and self.worker.started.is_set()
