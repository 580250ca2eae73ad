"""Every chat call goes through here: its most possible cost is reserved first, and its real cost recorded after."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf

from transom import metrics
from transom.billing import charges, spend
from transom.billing.spend import EVERYONE, Spend
from transom.config.schema import Config, Limits
from transom.conversations import conversations
from transom.conversations.messages import Message, View
from transom.db.store import Store, Tx
from transom.errors import Forbidden, Refused
from transom.identity.access import rules_of
from transom.identity.people import Person, Scope
from transom.tasks import Tasks
from transom_workers import tokens
from transom_workers.models import Models
from transom_workers.models.records import Answer, Exhausted, Model, NoAnswer, Prompt, Usage

_SHORTEST_ANSWER = 64
_MISCOUNT = 1.15
"""A provider may count this much more of a prompt than we expect."""


class OverBudget(Forbidden):
    pass


def seconds_until_reset() -> int:
    return int((spend.today() + 1) * 86_400 - time.time())


@dataclass(frozen=True, slots=True)
class _Reservation:
    day: int
    output: int
    tokens: int
    usd: float
    groups: tuple[str, ...] = ()
    """The groups whose budgets it was drawn from."""


@dataclass(frozen=True, slots=True)
class Permit:
    """A call that the budgets allow."""

    view: View
    person: Person
    room: Scope
    model: Model
    prompt: Prompt
    """Near a limit, it asks for a shorter answer."""
    size: int
    reservation: _Reservation | None


@dataclass(frozen=True, slots=True)
class Bill:
    view: View
    person: Person
    room: Scope
    profile: str
    spend: Spend
    reservation: _Reservation | None

    def settle(self, tx: Tx) -> None:
        """A worker that dies before this leaves the whole reservation spent, which errs on the safe side."""
        if held := self.reservation:
            spend.draw(
                tx,
                held.day,
                self.person.account.key,
                self.spend.tokens - held.tokens,
                self.spend.usd - held.usd,
                held.groups,
            )
        if self.spend.calls:
            spend.record(tx, self.view, self.person.id, self.spend)
            charges.record(tx, self.person, self.room, self.profile, self.spend)

    def settle_alone(self, tx: Tx) -> None:
        """Outside a turn's writes. Those lock the conversation and then the budgets, so this must as well."""
        conversations.lock(tx, self.view.conversation)
        self.settle(tx)


class Budget:
    def __init__(self, config: Config, store: Store, models: Models) -> None:
        self._config = config
        self._store = store
        self._models = models
        self._tasks = Tasks()

    async def reserve(self, view: View, person: Person, room: Scope, model: Model, prompt: Prompt, size: int) -> Permit:
        """`size` is the prompt's expected tokens."""
        limits = self._config.limits_for(person)
        groups = {} if room.direct else await self._store.read(self._group_limits, view.conversation)
        if groups and model.prices is None:  # A worker loads no platform's table, so it could not say this at start.
            raise Refused(
                f"This group has a dollar limit, but the price of {model.name} is not known. "
                "An admin can state input_usd_per_million and output_usd_per_million in its profile."
            )
        if not (limits.daily_tokens_per_user or limits.daily_usd_per_user or limits.daily_usd or groups):
            return Permit(view, person, room, model, prompt, size, None)
        expected = int(size * _MISCOUNT)
        held = await self._store.write(
            self._reserve, person.account.key, limits, groups, model, expected, prompt.max_output
        )
        return Permit(view, person, room, model, replace(prompt, max_output=held.output), size, held)

    async def call(self, permit: Permit, on_text: Callable[[str], None] | None = None) -> tuple[Answer, Bill]:
        """The caller settles the bill, with whatever else it stores."""
        model, size, written = permit.model, permit.size, ""

        def bill(used: Spend) -> Bill:
            return Bill(permit.view, permit.person, permit.room, model.profile.name, used, permit.reservation)

        def watch(text: str) -> None:
            nonlocal written
            written = text
            if on_text:
                on_text(text)

        try:
            with metrics.stage.labels("model").time():
                answer = await self._models.complete(model, permit.prompt, watch)
            usage = answer.usage or Usage(size, await _output_tokens(answer.message))
        except BaseException as error:
            # A call that was stopped, broke off or ended with no answer is charged for, as far as it got.
            # One that the provider rejected costs nothing.
            if written or isinstance(error, asyncio.CancelledError | NoAnswer):
                output = permit.prompt.max_output if isinstance(error, Exhausted) else tokens.count(written)
                used = _spend(model, Usage(size, output), estimated=True)
                self._tasks.start(self._store.write(bill(used).settle_alone))
            elif permit.reservation:
                self._tasks.start(self._store.write(bill(Spend()).settle_alone))
            raise
        return answer, bill(_spend(model, usage, estimated=answer.usage is None))

    async def aclose(self) -> None:
        await self._tasks.wait(5)

    def _group_limits(self, tx: Tx, conversation: int) -> dict[str, float]:
        """By `platform:id`. A channel's limit and its server's both hold."""
        here = conversations.get(tx, conversation)
        rules = rules_of(tx, self._config, here.address.platform)
        tables = {id: rules.groups.get(id) for id in (here.address.chat, *here.groups)} if rules else {}
        return {
            f"{here.address.platform}:{id}": each.daily_usd for id, each in tables.items() if each and each.daily_usd
        }

    def _reserve(
        self, tx: Tx, person: str, limits: Limits, groups: dict[str, float], model: Model, prompt: int, output: int
    ) -> _Reservation:
        """Near a limit, the answer is allowed only what is left."""
        day, prices = spend.today(), model.prices and model.prices.for_prompt(prompt)
        _, everyones_usd = spend.drawn(tx, day, EVERYONE)
        own_tokens, own_usd = spend.drawn(tx, day, person)
        prompt_usd = prompt * max(prices.input, prices.cache_write) if prices else 0
        output_price = prices.output if prices else 0

        def affordable(limit: float | None, used: float) -> float:
            if limit is None or not (prompt_usd or output_price):
                return inf
            left = limit - used - prompt_usd
            return left / output_price if output_price else inf if left >= 0 else 0

        allowances = {
            f"your daily limit of {limits.daily_tokens_per_user or 0:,} tokens": (limits.daily_tokens_per_user or inf)
            - own_tokens
            - prompt,
            f"your daily limit of ${limits.daily_usd_per_user or 0:g}": affordable(limits.daily_usd_per_user, own_usd),
            f"this bot's daily limit of ${limits.daily_usd or 0:g}": affordable(limits.daily_usd, everyones_usd),
        }
        for group, limit in groups.items():
            name = f"this group's daily limit of ${limit:g}"
            allowances[name] = min(affordable(limit, spend.drawn(tx, day, group)[1]), allowances.get(name, inf))
        tightest = min(allowances, key=allowances.__getitem__)
        if allowances[tightest] < min(_SHORTEST_ANSWER, output):
            hours, minutes = divmod(seconds_until_reset() // 60 + 1, 60)
            refusal = f"That would go over {tightest}. It resets at 00:00 UTC, in {hours} h {minutes} min."
            raise OverBudget(refusal, tightest.replace("your ", "their "))
        output = int(min(output, allowances[tightest]))
        reservation = _Reservation(day, output, prompt + output, prompt_usd + output * output_price, tuple(groups))
        spend.draw(tx, day, person, reservation.tokens, reservation.usd, reservation.groups)
        return reservation


async def _output_tokens(message: Message) -> int:
    return await tokens.weigh_aside(replace(message, text=message.reasoning + message.text))


def _spend(model: Model, usage: Usage, *, estimated: bool) -> Spend:
    usd = model.prices.cost(usage) if model.prices else 0
    for kind, count in (("prompt", usage.prompt), ("output", usage.output), ("cached", usage.cache_read)):
        metrics.tokens.labels(model.profile.name, kind).inc(count)
    metrics.cost.labels(model.profile.name).inc(usd)
    return Spend(1, usage.prompt, usage.output, usage.cache_read, usd, int(estimated), int(model.prices is None))
