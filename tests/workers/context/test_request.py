"""Choosing a cut and fitting a window are pure, and hold for any history."""

from hypothesis import given, settings
from hypothesis import strategies as st

from transom.config.schema import Profile
from transom.conversations.messages import Message, Stored, ToolCall
from transom.traces.ledger import Calibration
from transom_workers.context.cut import choose_cut
from transom_workers.context.extras import clock
from transom_workers.context.parts import part, say
from transom_workers.context.request import Request
from transom_workers.context.system import System
from transom_workers.models.records import Model
from transom_workers.tokens import weigh

MODEL = Model(Profile(name="main", model="m"), "m", 100_000, 1000, False, False, True, None)
quick = settings(derandomize=True, deadline=None, max_examples=60)
turns = st.lists(
    st.tuples(st.integers(1, 200), st.lists(st.lists(st.integers(1, 900), min_size=1, max_size=3), max_size=2)),
    max_size=6,
)


def history_of(shapes):
    """Each shape is a question's length and, for each step, the lengths of its tool results."""
    stored = []
    for turn, (length, steps) in enumerate(shapes, 1):
        messages = [Message("user", "word " * length)]
        for step, results in enumerate(steps):
            calls = tuple(ToolCall(f"{turn}.{step}.{n}", "read", "{}") for n in range(len(results)))
            messages.append(Message("assistant", "", calls=calls))
            messages += [Message("tool", "line " * n, call_id=call.id) for call, n in zip(calls, results, strict=True)]
        for message in (*messages, Message("assistant", "done")):
            stored.append(Stored(len(stored) + 1, turn, message, weigh(message), "main", 0))
    return stored


def is_paired(messages):
    calls = [call.id for message in messages for call in message.calls]
    return calls == [message.call_id for message in messages if message.role == "tool"]


@quick
@given(turns, st.integers(1, 10))
def test_a_cut_keeps_the_recent_messages_and_each_call_with_its_results(shapes, keep):
    history = history_of(shapes)
    cut = choose_cut(history, keep)
    assert min(keep, len(history)) <= len(history) - cut <= keep + 3
    assert is_paired([each.message for each in history[cut:]])


@quick
@given(turns, st.integers(400, 3000), st.floats(0.8, 1.4))
def test_a_fitted_request_fits_and_its_ledger_counts_what_is_sent(shapes, limit, slope):
    asked = Stored(10_000, 99, Message("user", "now?"), 2, "main", 0)
    *history, newest = say([*history_of(shapes), asked], {}, 99)
    system = System((), (), (part("prompt", "Rules", "Be brief."),), ())
    whole = Request(MODEL, system, (), tuple(history), (clock(0, "UTC"),), (newest,), Calibration(slope=slope))
    fitted = whole.fitted(limit)
    prompt = fitted.prompt()
    assert fitted.estimate <= limit and is_paired(prompt.messages) and prompt.messages[-1].text.endswith("now?")
    assert fitted == whole or whole.estimate > limit
    assert bool(fitted.left_out_through) == (len(fitted.history) < len(history))
    sent = sum(weigh(message) + 4 for message in (Message("user", prompt.system), *prompt.messages))
    assert abs(fitted.total - sent) <= 8
