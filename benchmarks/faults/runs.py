"""The two runs: gateways and workers on Redis and PostgreSQL, and `serve` on SQLite."""

import asyncio
import math
import random
import time
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from benchmarks.faults.checker import Verdict, check
from benchmarks.faults.crowd import PLATFORMS, Crowd
from benchmarks.faults.disk import small_disk
from benchmarks.faults.havoc import Fault, Havoc
from benchmarks.faults.model import TIMEOUT_SECONDS, Model
from tests.emulators.provider import Provider
from tests.support.bot import profile
from tests.support.deployment import FENCED_OFF, TAKING_OVER, Deployment, deployed
from tests.support.proxy import Proxy
from tests.support.servers import Postgres, Redis
from transom.config.schema import Workers
from transom.db.store import PATIENCE_SECONDS, StoreUnavailable

WORKERS = 3
TAKEOVER_TARGET = 15
_SETTLE_SECONDS = 120


@dataclass(frozen=True)
class Size:
    messages: int
    conversations: int
    seconds: float
    """Over how long the messages are sent."""
    rounds: int
    """How often each kind of fault strikes."""
    lease: float = Workers().lease_seconds
    max_waiting: int = 8
    """In a conversation. It is low, so that outages reach it."""


@dataclass
class Outcome:
    title: str
    faults: Counter[str] = field(default_factory=Counter)
    verdict: Verdict = field(default_factory=Verdict)
    turns_taken_over: int = 0
    turns_fenced_off: int = 0
    """Those that a worker still ran after it had been replaced."""
    takeover_seconds: dict[str, float] = field(default_factory=dict)
    unacknowledged: dict[str, tuple[int, int]] = field(default_factory=dict)
    crashed: list[str] = field(default_factory=list)
    """The end of the log of each process that ended without being killed."""

    @property
    def violations(self) -> dict[str, list[str]]:
        others = {
            "crashed": self.crashed,
            "acknowledged_but_not_stored": [
                n for n, (unstored, held) in self.unacknowledged.items() if unstored > held
            ],
            "disk_was_never_full": [name for name, (unstored, _) in self.unacknowledged.items() if not unstored],
            "slow_takeover": [name for name, took in self.takeover_seconds.items() if took > TAKEOVER_TARGET],
        }
        return self.verdict.violations | {kind: found for kind, found in others.items() if found}


@dataclass
class _Stage:
    seed: int
    size: Size
    deployment: Deployment
    crowd: Crowd
    model: Model
    havoc: Havoc
    outcome: Outcome

    async def storm(self, faults: Sequence[Fault], *, overlap: bool) -> None:
        self.model.flaky = True
        size, luck = self.size, random.Random(f"{self.seed} crowd")
        async with asyncio.TaskGroup() as group:
            group.create_task(self.havoc.wreak(faults, size.seconds, overlap=overlap))
            await self.crowd.chatter(size.messages - self.crowd.sent, size.seconds, luck, self.outcome.faults)

    async def judge(self) -> Outcome:
        await self._settle()
        outcome, everyone = self.outcome, self.deployment.started("gateway", "worker", "serve")
        records = await self.crowd.records(self.deployment)
        outcome.verdict = check(records, self.havoc.gateway_kills, self.size.max_waiting)
        outcome.unacknowledged = self.havoc.unacknowledged
        outcome.turns_taken_over = sum(process.log.count(TAKING_OVER) for process in everyone)
        outcome.turns_fenced_off = sum(process.log.count(FENCED_OFF) for process in everyone)
        ended = [process for process in everyone if process.process.returncode is not None]
        outcome.crashed = [process.log[-500:] for process in ended if process not in self.havoc.killed]
        return outcome

    async def _settle(self) -> None:
        """Wait for as long as posts keep coming, so that a slow machine is not taken for a loss."""
        posts, deadline = -1, math.inf
        while time.monotonic() < deadline and not await self._settled():
            if posts < (shown := sum(len(talk.chat.posts(talk.address)) for talk in self.crowd.talks)):
                posts, deadline = shown, time.monotonic() + _SETTLE_SECONDS
            await asyncio.sleep(0.3)

    async def _settled(self) -> bool:
        with suppress(StoreUnavailable):
            # Asked first too, because listing what is stored is slow.
            at_rest = self.deployment.at_rest
            return await at_rest() and not await self.crowd.unstored(self.deployment) and await at_rest()
        return False


@asynccontextmanager
async def _staged(title: str, folder: Path, seed: int, size: Size, **servers: str) -> AsyncIterator[_Stage]:
    async with AsyncExitStack() as stack:
        outcome = Outcome(title)
        provider = await stack.enter_async_context(Provider(count=False, capture=False))
        provider.respond = model = Model(seed, outcome.faults)
        chats = [await stack.enter_async_context(platform()) for platform in PLATFORMS]
        crowd = Crowd(chats, size.conversations)
        tables = crowd.access | servers | {"workers": {"lease_seconds": size.lease}}
        # Only a chat's own queue can fill. The rate and the backlog are counted, and a refusal by either is a loss.
        backlog = size.conversations * size.max_waiting + 1
        tables["limits"] = {"messages_per_minute": 10_000, "max_waiting": size.max_waiting, "max_backlog": backlog}
        tables["profiles"] = [profile(provider, timeout_seconds=TIMEOUT_SECONDS)]
        deployment = await stack.enter_async_context(deployed(folder, chats, provider, **tables))
        havoc = Havoc(deployment, size.lease, random.Random(f"{seed} havoc"), outcome.faults)
        yield _Stage(seed, size, deployment, crowd, model, havoc, outcome)


async def cluster(folder: Path, seed: int, size: Size, *, timed: bool) -> Outcome:
    """With `timed`, the takeovers are measured before the storm."""
    with Redis() as redis, Postgres(durable=True) as postgres:
        title = f"A gateway, a standby and {WORKERS} workers on Redis and PostgreSQL"
        async with AsyncExitStack() as stack:
            to_redis = await stack.enter_async_context(Proxy(redis.port))
            to_postgres = await stack.enter_async_context(Proxy(postgres.port))
            urls = {"database_url": to_postgres.url(postgres.url()), "redis_url": to_redis.url(redis.url)}
            stage = await stack.enter_async_context(_staged(title, folder, seed, size, **urls))
            deployment, havoc, crowd = stage.deployment, stage.havoc, stage.crowd
            for role in ("gateway", *["worker"] * WORKERS):
                await deployment.start(role)
            await deployment.ready()
            await deployment.start("gateway")
            await crowd.introduce()
            if timed:
                await _time_takeovers(stage)
            await deployment.ready()
            one_redis, one_postgres = asyncio.Lock(), asyncio.Lock()
            faults: list[Fault] = [
                ("worker killed", havoc.kill_worker),
                ("gateway killed", havoc.kill_gateway),
                ("worker frozen past its lease", havoc.freeze_worker),
                ("Redis restarted and emptied", partial(havoc.restart, redis, 2, one_redis)),
                ("gateway frozen past its lease", havoc.freeze_gateway),
                (
                    "gateway killed in a database outage",
                    havoc.outage(havoc.kill_gateway_in_outage, postgres, one_postgres),
                ),
            ] * size.rounds
            # Once it is only a restart. After that, the outage outlasts every lease.
            lengths = [1, size.lease + 2][: size.rounds]
            faults += [
                ("PostgreSQL restarted", havoc.outage(havoc.restart, postgres, s, one_postgres)) for s in lengths
            ]
            # A hang that outlasts the leases, and then one that outlasts the deadlines too.
            for seconds in [size.lease + 2, PATIENCE_SECONDS + 5][: size.rounds]:
                faults.append(("PostgreSQL hung", havoc.outage(havoc.hang, to_postgres, seconds, one_postgres)))
                faults.append(("Redis hung", partial(havoc.hang, to_redis, seconds, one_redis)))
            await stage.storm(faults, overlap=True)
            return await stage.judge()


async def _time_takeovers(stage: _Stage) -> None:
    deployment, talks, seconds = stage.deployment, stage.crowd.talks, stage.outcome.takeover_seconds
    await deployment.idle()
    seconds["worker"] = await stage.havoc.time_worker_takeover(talks[0], stage.model)
    await deployment.ready()
    seconds["gateway"] = await stage.havoc.time_gateway_takeover(talks[: len(PLATFORMS)])


async def single(folder: Path, seed: int, size: Size, *, mount: bool) -> Outcome:
    with small_disk(folder / "disk", mount=mount) as disk:
        title = f"`serve` on SQLite, with {disk} as the full disk"
        async with _staged(title, folder, seed, size, database_url=f"sqlite:///{disk.folder}/transom.db") as stage:
            await stage.deployment.start("serve")
            await stage.deployment.ready()
            await stage.crowd.introduce()
            faults: list[Fault] = [("serve killed", partial(stage.havoc.kill_gateway, "serve"))] * size.rounds
            await stage.storm(
                [*faults, ("disk full", partial(stage.havoc.fill_disk, disk, stage.crowd))], overlap=False
            )
            return await stage.judge()
