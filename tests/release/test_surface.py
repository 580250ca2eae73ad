"""The released Python names and command line may grow, and may not change. The recording is never edited."""

import json
from pathlib import Path

import pytest

from tests.release import surface
from transom.adapter import Adapter
from transom.db.store import StoreUnavailable
from transom.errors import ConfigError, Refused, RetryLater, TransomError

RECORDED = Path(__file__).parent / "recorded"
RELEASED = json.loads((RECORDED / "0002/surface.json").read_text())
PUBLIC = ("transom.adapter.", "transom.events.", "transom.errors.")
COMMAND_LINES = {
    "0002": RELEASED["command_line"],
    "0013": json.loads((RECORDED / "0013/command_line.json").read_text()),
}


@pytest.mark.parametrize("name", [name for name in RELEASED["python"] if name.startswith(PUBLIC)])
def test_a_python_name_keeps_its_arguments_fields_and_methods(name):
    today = surface.describe(surface.resolve(name))
    assert list(surface.breaks(RELEASED["python"][name], today)) == []


def test_an_adapter_need_not_implement_more_than_it_did():
    assert surface.describe(Adapter) == RELEASED["python"]["transom.adapter.Adapter"]


def test_errors_are_caught_by_the_same_clauses():
    assert all(issubclass(error, TransomError) for error in (ConfigError, Refused, RetryLater))
    assert issubclass(StoreUnavailable, RetryLater)


@pytest.mark.parametrize("schema", COMMAND_LINES)
def test_every_command_keeps_its_arguments_and_flags(schema):
    commands = surface.command_line()
    for name, released in COMMAND_LINES[schema].items():
        today = commands[name]
        assert today["arguments"][: len(released["arguments"])] == released["arguments"], name
        assert set(today["flags"]) >= set(released["flags"]), name
        assert today["required"] <= released["required"], name


@pytest.mark.parametrize(
    ("today", "compatible"),
    [
        ("a b=1 c:=None", True),
        ("a=0 b=1 d=2 c:=None e:=3", True),
        ("a d=2 b=1 c:=None", False),
        ("a b=1 c:=None d:", False),
        ("a b=2 c:=None", False),
        ("a b c:=None", False),
        ("a b:=1 c:=None", False),
        ("z b=1 c:=None", False),
        ("a b=1", False),
        ("async a b=1 c:=None", False),
    ],
)
def test_only_additions_with_defaults_count_as_compatible(today, compatible):
    assert surface.accepts_the_same_calls("a b=1 c:=None", today) == compatible
