"""Making a request small enough: whether to compress its history, where, and what else must go. Pure."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from transom.config.schema import Compression
from transom.conversations.messages import Stored
from transom_workers.context.request import Request
from transom_workers.models.records import Model, Overflow

_RECENT_SHARE = 1 / 3
_LAST_EXCHANGE = 2
_WORTH_MESSAGES = 10
_WORTH_SHARE = 1 / 3
_LEAST_SHARE = 1 / 6
_PARTS = {
    "tools": "the tool schemas",
    "prompt": "the base prompt",
    "skills": "the skill list",
    "pins": "the pins",
    "summary": "the summary",
    "history": "the recent messages",
    "results": "the recent tool results",
    "attachments": "the attachments",
    "message": "the newest message",
}


def choose_cut(history: Sequence[Stored], keep_recent: int) -> int:
    """How many of the oldest messages can be summarised. A tool call stays with its results."""
    cut = max(len(history) - keep_recent, 0)
    while cut and history[cut].message.role == "tool":
        cut -= 1
    return cut


@dataclass(frozen=True, slots=True)
class CutPlan:
    """What compressing a request's history would do."""

    messages: int
    through: int
    before: int
    floor: int
    """The least that would be left."""
    largest: str
    """The largest part of that, in words."""

    def is_worthwhile(self, threshold: int, summarised: bool) -> bool:
        """After the first summary it takes a real gain, or a request near the threshold would start one each turn."""
        if not self.messages or self.before <= threshold:
            return False
        if not summarised:
            return True
        freed = 1 - self.floor / self.before
        if self.floor < threshold:
            return freed >= _LEAST_SHARE
        return self.messages >= _WORTH_MESSAGES and freed >= _WORTH_SHARE


def _room_for_recent(request: Request) -> int:
    """How many of the newest messages can stay. In a small window, the usual number would leave nothing to gain."""
    room = request.model.usable * _RECENT_SHARE
    sizes = accumulate(said.tokens for said in reversed(request.history))
    return max(sum(size <= room for size in sizes), _LAST_EXCHANGE)


def plan_cut(request: Request, keep_recent: int) -> CutPlan:
    keep = min(keep_recent, _room_for_recent(request))
    older = request.history[: choose_cut([said.stored for said in request.history], keep)]
    going = {id(entry) for said in older for entry in said.entries}
    staying: Counter[str] = Counter()
    for entry in request.entries:
        if id(entry) not in going:
            name = entry.label if entry.kind == "file" else _PARTS.get(entry.kind, f"the {entry.kind} text")
            staying[name] += entry.tokens
    name, tokens = staying.most_common(1)[0]
    rest = replace(request, history=request.history[len(older) :])
    through = older[-1].stored.id if older else 0
    return CutPlan(len(older), through, request.estimate, rest.estimate, f"{name} ({tokens:,} tokens)")


def fit(request: Request, limit: int) -> Request:
    """The request within `limit` if that can be, and at least within its model's window."""
    request, model = request.fitted(min(limit, request.model.usable)), request.model
    if request.estimate > model.usable:
        raise Overflow(
            f"That does not fit {model.name}, which takes {model.usable:,} tokens: the request has "
            f"{request.estimate:,}, mostly {plan_cut(request, 1).largest}. Shorten that, or switch with /model."
        )
    return request


def compact_at(settings: Compression, model: Model) -> int:
    """The size past which a history is compressed; 0 when compression is off."""
    return min(settings.threshold_tokens, int(model.usable * 0.8)) if settings.enabled else 0
