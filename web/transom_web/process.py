"""What the web layer needs of the process that it runs in."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from transom.broker import Broker
from transom.config import Config
from transom.errors import RetryLater
from transom.store import Store

if TYPE_CHECKING:
    from transom_gateway.gateway import Gateway
    from transom_gateway.rates import Rates


class Process(Protocol):
    config: Config
    store: Store
    broker: Broker
    stopping: asyncio.Event
    receives: bool
    """It runs gateways. A process that only works serves nothing but its health."""
    works: bool
    opened: bool
    """The database has been reached, and is up to date."""
    gateways: Sequence["Gateway"]
    rates: "Rates"
    """The gateways count each person's messages in it."""

    @property
    def worker_started(self) -> bool: ...


def gateway_of(process: Process, platform: str) -> "Gateway":
    for gateway in process.gateways:
        if gateway.name == platform:
            return gateway
    raise RetryLater("Transom is still starting. Try again in a moment.")
