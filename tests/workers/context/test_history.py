"""What is remembered of a conversation's last request never changes its next one."""

import json
from dataclasses import replace
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from transom.config.schema import Profile
from transom.conversations.messages import Message, Stored, ToolCall
from transom.traces.ledger import Calibration
from transom_workers.context.history import Earlier, Memo
from transom_workers.context.parts import part, say
from transom_workers.context.request import Request
from transom_workers.context.system import System
from transom_workers.context.trace import Packer
from transom_workers.models.formats import wire
from transom_workers.models.records import Model, ToolSpec
from transom_workers.models.routes import Route

PLAIN = Model(Profile(name="main", model="m"), "m", 100_000, 1000, False, False, True, None, Route(direct=True))
MODELS = [PLAIN, replace(PLAIN, tools=False), replace(PLAIN, route=Route("anthropic"), demands="reasoning_content")]
TOOLS = (ToolSpec("look", "Look.", {"type": "object"}),)
TURN = SimpleNamespace(conversation=SimpleNamespace(id=1))
ASK, ANSWER = Message("user", 'é "messages": ['), Message("assistant", "so")
CALL, RESULT = Message("assistant", "", calls=(ToolCall("1", "look", "{}"),)), Message("tool", "it", call_id="1")
TURNS = [[ASK, ANSWER], [ASK], [ASK, CALL, RESULT, ANSWER], [ASK, CALL], [ANSWER], [ASK, Message("assistant", " ")]]


def text_under(node):
    return "".join(map(text_under, node.children)) if node.children else node.body


def sent(model, rules, messages, memo, packer):
    system = System(TOOLS, (), (part("prompt", "Rules", rules),), ())
    question = tuple(say([Stored(9999, 9999, ASK, 1, "main", 0)], {}, 9999))
    history = memo.earlier.over(messages, Earlier.plus).said
    request = Request(model, system, (), history, (), question, Calibration(), memo=memo)
    prompt = request.prompt()
    body, whole = wire.body(model, prompt), wire.body(model, replace(prompt, converted=None))
    parts, fragments = packer.pack(TURN, request, body)
    assert wire.encoded(body).decode() == text_under(fragments) == json.dumps(whole, ensure_ascii=False)
    assert request.total == sum(entry.tokens for entry in request.entries)
    return body, request.extra_bytes, parts.digest, fragments.digest


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.lists(st.tuples(st.sampled_from(TURNS), st.integers(0, 15)), min_size=8, max_size=20), st.integers(0, 2))
async def test_a_request_that_goes_on_from_the_last_is_the_one_that_a_new_worker_builds(turns, model):
    memo, packer, messages, rules = Memo(), Packer(), [], "Be brief."
    for turn, (said, upset) in enumerate(turns, 1):
        messages = messages + [Stored(turn * 10 + at, turn, each, 2, "main", 0) for at, each in enumerate(said)]
        if upset == 1:
            messages = [each for each in messages if each.turn != turn // 2]
        rules += "!" * (upset == 2)
        model += upset == 3
        now = MODELS[model % len(MODELS)], rules, messages
        assert sent(*now, memo, packer) == sent(*now, Memo(), Packer())
