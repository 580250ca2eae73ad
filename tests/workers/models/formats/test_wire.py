import json

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.emulators import provider_openai
from tests.emulators.provider import Rules
from tests.workers.models.conftest import READ, ask
from transom.config.schema import Profile
from transom.conversations.messages import Message, ToolCall
from transom_workers.models.backends.protocol import CallDelta, Finish
from transom_workers.models.formats.partial_answer import PartialAnswer
from transom_workers.models.formats.wire import body
from transom_workers.models.routes import Route
from transom_workers.models.traits import describe

quick = settings(derandomize=True, deadline=None, max_examples=100)
texts = st.sampled_from(["", " ", "a", "b\n"])
ids = st.sampled_from(["0", "1", "x" * 83])
calls = st.lists(st.builds(ToolCall, ids, st.sampled_from(["read", "a b"]), st.sampled_from(["{}", "{"])), max_size=3)
histories = st.lists(
    st.builds(Message, st.just("user"), texts)
    | st.builds(Message, st.just("assistant"), texts, calls=calls.map(tuple))
    | st.builds(Message, st.just("tool"), texts, call_id=ids),
    max_size=8,
)
toolsets = st.sampled_from([(), (READ,)])


def model(provider="custom_openai", name="m"):
    return describe(Profile(name="p", model=name), Route(provider, name), {})


@quick
@given(histories, toolsets)
def test_any_history_becomes_a_valid_request(history, tools):
    request = provider_openai.read(body(model(), ask(*history, "go", tools=tools)), Rules(id_pattern=r"\w{9}"), None)
    assert len({call_id for call_id, _, _ in request.calls}) == len(request.calls)
    assert request.last_user.endswith("go")


@quick
@given(histories, histories, toolsets)
def test_older_history_keeps_its_bytes_as_the_conversation_grows(older, newer, tools):
    older = [*older, Message("assistant", "done")]
    before = body(model(), ask(*older, "next", tools=tools))["messages"][:-1]
    after = body(model(), ask(*older, "next", *newer, tools=tools))["messages"]
    assert json.dumps(after[: len(before)]) == json.dumps(before)


def test_the_stable_marker_stays_before_new_text_that_was_merged_into_its_message():
    parts = body(model("anthropic"), ask("summary", "clock and question", stable=1))["messages"][1]["content"]
    assert ["cache_control" in part for part in parts] == [True, False]


def test_calls_sent_under_one_index_or_without_ids_stay_apart():
    draft = PartialAnswer()
    draft.add(CallDelta(0, "a", "read", '{"n":'))
    draft.add(CallDelta(0, arguments="1}"))
    draft.add(CallDelta(0, "b", "read", '{"n":2}'))
    draft.add(CallDelta(1, name="list"))
    draft.add(CallDelta(2, "a", "list"))
    draft.add(CallDelta(3, name="read", arguments='{"n":3}'))
    draft.add(CallDelta(3, name="read", arguments='{"n":4}'))
    draft.add(Finish("stop"))
    made = draft.finish("p/m").message.calls
    assert [call.arguments for call in made] == ['{"n":1}', '{"n":2}', "{}", "{}", '{"n":3}', '{"n":4}']
    assert len({call.id for call in made if call.id}) == 6
