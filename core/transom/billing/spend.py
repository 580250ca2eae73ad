"""What model calls have used, and the daily budgets that they draw on. A day is a UTC day, counted from 1970."""

import time
from collections.abc import Sequence
from dataclasses import astuple, dataclass, fields

from sqlalchemy import func, select, update

from transom.billing.tables import BUDGETS, USAGE
from transom.conversations import conversations
from transom.conversations.messages import View
from transom.db.sql import merge, upsert
from transom.db.store import Tx
from transom.turns.records import Conversation

EVERYONE = ""

_u, _b = USAGE.c, BUDGETS.c


@dataclass(frozen=True, slots=True)
class Spend:
    calls: int = 0
    prompt: int = 0
    output: int = 0
    cached: int = 0
    usd: float = 0
    estimated: int = 0
    """Calls for which the provider gave no counts."""
    unpriced: int = 0
    """Calls to a model with no known price."""

    @property
    def tokens(self) -> int:
        return self.prompt + self.output

    def __add__(self, other: "Spend") -> "Spend":
        return Spend(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))


_FIGURES = [field.name for field in fields(Spend)]


def today() -> int:
    return int(time.time() // 86_400)


def record(tx: Tx, view: View, person: int, spend: Spend) -> None:
    key = {"conversation": view.conversation, "session": view.session, "day": today(), "person": person}
    figures = {name: getattr(spend, name) for name in _FIGURES}
    tx.execute(merge(tx.dialect.name, USAGE, add=True), key | figures)


def total(
    tx: Tx,
    *,
    conversation: int | None = None,
    session: int | None = None,
    person: int | None = None,
    days: int = 0,
    with_threads: Conversation | None = None,
) -> Spend:
    """The sum of what matches; over the last `days` days, today included, if that is given."""
    filters = {"conversation": conversation, "session": session, "person": person}
    query = select(*(func.coalesce(func.sum(_u[name]), 0) for name in _FIGURES))
    query = query.where(*(_u[name] == value for name, value in filters.items() if value is not None))
    if with_threads:
        query = query.where(_u.conversation.in_(conversations.with_threads(with_threads)))
    row = tx.execute(query.where(_u.day > today() - days) if days else query).one()
    calls, prompt, output, cached, usd, estimated, unpriced = row
    return Spend(int(calls), int(prompt), int(output), int(cached), float(usd), int(estimated), int(unpriced))


def drawn(tx: Tx, day: int, person: str) -> tuple[int, float]:
    """The tokens and dollars spent or reserved from a budget, which stays locked until the transaction ends."""
    tx.execute(upsert(tx, BUDGETS).values(day=day, person=person).on_conflict_do_nothing())
    tokens, usd = tx.execute(select(_b.tokens, _b.usd).filter_by(day=day, person=person).with_for_update()).one()
    return tokens, usd


def draw(tx: Tx, day: int, person: str, tokens: int, usd: float, groups: Sequence[str] = ()) -> None:
    """Add to a person's budget, everyone's and the groups'. Negative amounts give back what was not used."""
    for whose in (EVERYONE, person, *groups):
        change = update(BUDGETS).filter_by(day=day, person=whose)
        tx.execute(change.values(tokens=_b.tokens + tokens, usd=_b.usd + usd))
