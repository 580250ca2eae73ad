"""`/healthz`, `/readyz` and `/metrics`."""

import asyncio
import logging
import math
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from transom import metrics
from transom.errors import ConfigError, RetryLater, TransomError
from transom.logs import redact
from transom.store import inbox, stats
from transom_cli.process_state import ProcessState

log = logging.getLogger(__name__)

OK = "ok"
_PATIENCE_SECONDS = 3
_STALLED_SECONDS = 5


@asynccontextmanager
async def listening(address: str, process: ProcessState) -> AsyncIterator[None]:
    host, _, port = address.rpartition(":")
    monitor, app = _Monitor(process), web.Application()
    app.add_routes(
        [web.get("/healthz", monitor.health), web.get("/readyz", monitor.ready), web.get("/metrics", monitor.metrics)]
    )
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host.strip("[]"), int(port)).start()
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror or "no such address"
            raise ConfigError(
                f"Cannot listen on {address}: {cause}. Change http.listen, or give each process on this machine "
                "its own TRANSOM_HTTP__LISTEN."
            ) from None
        log.info("Health checks and metrics are at http://%s:%d.", host, runner.addresses[0][1])
        yield
    finally:
        await runner.cleanup()


class _Monitor:
    def __init__(self, process: ProcessState) -> None:
        self._process = process

    async def health(self, _request: web.Request) -> web.Response:
        """The event loop turns. An outage elsewhere is no reason to restart this process."""
        return web.Response(text=f"{OK}\n")

    async def ready(self, _request: web.Request) -> web.Response:
        process = self._process
        database, redis = await asyncio.gather(_tried(self._ping), _tried(process.broker.check))
        checks = {"database": database} | ({"redis": redis} if process.config.redis_url else {})
        if process.works:
            checks["worker"] = OK if process.worker and process.worker.started.is_set() else "starting"
        if process.stopping.is_set():
            checks["process"] = "stopping"
        ready = set(checks.values()) == {OK}
        if process.receives:
            # One platform with a bad token must not take the others out of service.
            ready &= any(gateway.is_ready for gateway in process.gateways)
            checks |= dict.fromkeys(process.config.platforms, "starting")
            for gateway in process.gateways:
                standby = gateway.is_ready and gateway.problem
                checks[gateway.name] = "standing by" if standby else redact(gateway.problem or OK)
        return web.json_response({"ready": ready, "checks": checks}, status=200 if ready else 503)

    async def metrics(self, _request: web.Request) -> web.Response:
        """With the database away the counters are still reported, and the gauges are NaN."""
        found = None
        if self._process.opened:
            with suppress(TransomError, TimeoutError):
                found = await asyncio.wait_for(self._process.store.read(stats.queue), _PATIENCE_SECONDS)
        for state, depth in asdict(found.depth if found else inbox.QueueDepth()).items():
            metrics.queue_depth.labels(state).set(depth if found else math.nan)
        metrics.queue_age.set(found.oldest_waiting if found else math.nan)
        metrics.outbox_depth.set(found.unposted if found else math.nan)
        metrics.workers.set(len(found.workers) if found else math.nan)
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

    async def _ping(self) -> None:
        if not self._process.opened:
            raise RetryLater(f"Waiting for the database at {self._process.store}.")
        store = self._process.store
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
