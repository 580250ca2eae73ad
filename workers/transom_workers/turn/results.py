"""How a turn ended, for a program."""

from collections.abc import Sequence

from transom.billing.spend import Spend
from transom.errors import ConfigError, Forbidden, Refused, RetryLater, TransomError
from transom.knowledge.sources import Source
from transom.logs import redact
from transom.programs import Failure, Finish, Result, Usage
from transom.turns.records import Turn
from transom_workers.agent.loop import Answered
from transom_workers.budget import OverBudget, seconds_until_reset
from transom_workers.models.records import Overflow
from transom_workers.turn.wording import Notice


class Broken(Refused):
    """A fault of ours, and nothing that the sender could mend."""


def answered(
    turn: Turn, outcome: Answered, earlier: Sequence[str], notices: Sequence[Notice], cited: tuple[Source, ...]
) -> Result:
    last = outcome.steps[-1].answer
    text = "\n\n".join(filter(None, [*earlier, last.message.text]))
    finish: Finish = "content_filter" if last.filtered else "length" if last.cut_short else "stop"
    spend = sum((step.bill.spend for step in outcome.steps), Spend())
    usage = Usage(spend.prompt, spend.output, spend.cached, spend.usd)
    return Result(turn.lead.event.id, text, finish, cited, tuple(notice.text for notice in notices), usage)


def failed(turn: Turn, error: TransomError) -> Result:
    return Result(turn.lead.event.id, failure=_failure(error))


def _failure(error: TransomError) -> Failure:
    message = redact(str(error))
    match error:
        case OverBudget():
            return Failure("budget", message, seconds_until_reset())
        case Forbidden():
            return Failure("forbidden", message)
        case Overflow():
            return Failure("too_large", message)
        case RetryLater():
            return Failure("unavailable", message, round(error.after or 0))
        case Broken() | ConfigError():
            return Failure("broken", message)
    return Failure("refused", message)
