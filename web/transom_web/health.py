"""`/healthz`, `/readyz` and `/metrics`."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict
from functools import partial

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from transom import metrics
from transom.errors import RetryLater, TransomError
from transom.logs import redact
from transom.turns import inbox, stats
from transom_web.routing import Audience, Process, Route, Visit

OK = "ok"
_PATIENCE_SECONDS = 3
_STALLED_SECONDS = 5


async def health(visit: Visit) -> web.Response:
    """The event loop turns. An outage elsewhere is no reason to restart this process."""
    return web.Response(text=f"{OK}\n")


async def ready(visit: Visit) -> web.Response:
    process = visit.process
    database, redis = await asyncio.gather(_tried(partial(_ping, process)), _tried(process.broker.check))
    checks = {"database": database} | ({"redis": redis} if process.config.redis_url else {})
    if process.works:
        checks["worker"] = OK if process.worker_started else "starting"
    if process.stopping.is_set():
        checks["process"] = "stopping"
    ready = set(checks.values()) == {OK}
    if process.receives:
        # One platform with a bad token must not take the others out of service. The console and the API need no
        # token, so they count only where there is no platform.
        deciding = process.config.platforms or process.config.http.platforms
        ready &= any(gateway.is_ready for gateway in process.gateways if gateway.name in deciding)
        checks |= dict.fromkeys(process.config.platforms, "starting")
        for gateway in process.gateways:
            standby = gateway.is_ready and gateway.problem
            checks[gateway.name] = "standing by" if standby else redact(gateway.problem or OK)
    return web.json_response({"ready": ready, "checks": checks}, status=200 if ready else 503)


async def report_metrics(visit: Visit) -> web.Response:
    """With the database away the counters are still reported, and the gauges are NaN."""
    found = None
    if visit.process.opened:
        with suppress(TransomError, TimeoutError):
            found = await asyncio.wait_for(visit.store.read(stats.queue), _PATIENCE_SECONDS)
    for state, depth in asdict(found.depth if found else inbox.QueueDepth()).items():
        metrics.queue_depth.labels(state).set(depth if found else math.nan)
    metrics.queue_age.set(found.oldest_waiting if found else math.nan)
    metrics.outbox_depth.set(found.unposted if found else math.nan)
    metrics.workers.set(len(found.workers) if found else math.nan)
    return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})


async def _ping(process: Process) -> None:
    if not process.opened:
        raise RetryLater(f"Waiting for the database at {process.store}.")
    store = process.store
    await store.read(stats.ping)
    # A ping may get through on a fresh connection while the real work does not.
    if store.longest_wait > _STALLED_SECONDS:
        raise RetryLater(f"Work has waited for the database at {store} for {store.longest_wait:.0f} s.")
    if not store.writable:
        raise RetryLater(f"The last write to the database at {store} failed. The log has the cause.")


async def _tried(check: Callable[[], Awaitable[None]]) -> str:
    try:
        await asyncio.wait_for(check(), _PATIENCE_SECONDS)
    except TransomError as error:
        return redact(str(error))
    except TimeoutError:
        return f"No answer in {_PATIENCE_SECONDS} s."
    return OK


ROUTES = (
    Route("GET", "/healthz", health, Audience.PROGRAMS),
    Route("GET", "/readyz", ready, Audience.PROGRAMS),
    Route("GET", "/metrics", report_metrics, Audience.PROGRAMS),
)
