import os
from fnmatch import fnmatchcase

import pytest

from tests.support.bot import merged, write_config
from transom.config import load_config
from transom.config.keys import every_key
from transom.config.reloading import RELOADABLE, preview, update
from transom.errors import ConfigError

MAIN = {"name": "main", "model": "m", "base_url": "http://127.0.0.1:1/v1"}
LEDGER = {"name": "ledger", "command": "ledger"}
TABLES = {"profiles": [MAIN], "telegram": {"token": "t"}, "tools": {"mcp": [LEDGER]}}


@pytest.fixture
def load(tmp_path):
    return lambda **changes: load_config(write_config(tmp_path / "transom.toml", merged(TABLES, changes)))


def test_every_reloadable_pattern_names_a_key():
    keys = [".".join(map(str, key)) for key, _ in every_key()]
    assert [pattern for pattern in RELOADABLE if not any(fnmatchcase(key, pattern) for key in keys)] == []


def test_whoever_holds_a_table_sees_the_new_value_and_other_keys_are_named(load):
    running = load()
    limits, telegram, server = running.limits, running.telegram, running.tools.mcp[0]
    wanted = load(
        limits={"max_waiting": 7},
        telegram={"token": "another", "deny_from": [4]},
        tools={"mcp": [{"name": "new", "command": "new"}, LEDGER | {"allow": "everyone", "command": "other"}]},
        discord={"token": "d"},
    )

    assert preview(running, wanted).limits.max_waiting == 7 and limits.max_waiting == 100
    changes = update(running, wanted)

    assert (limits.max_waiting, telegram.deny_from, server.allow) == (7, ("4",), "everyone")
    assert (telegram.token.get_secret_value(), server.command, running.discord) == ("t", "ledger", None)
    assert set(changes.applied) == {"limits.max_waiting", "telegram.deny_from", "tools.mcp.ledger.allow"}
    assert set(changes.need_restart) == {"telegram.token", "tools.mcp", "tools.mcp.ledger.command", "discord"}
    again = update(running, wanted)
    assert (again.applied, again.need_restart) == ((), changes.need_restart)


@pytest.mark.parametrize("emptied", ["profiles", "telegram"])
def test_a_file_that_is_half_written_is_not_taken(load, emptied):
    with pytest.raises(ConfigError, match="lost all its profiles or platforms"):
        preview(load(), load(**{emptied: None}))


def test_what_stays_must_not_be_left_naming_what_goes(load):
    running = load(roles={"finance": {}}, tools={"mcp": [LEDGER | {"allow": ["finance"]}]})
    with pytest.raises(ConfigError, match=r"(?s)tools\.mcp needs.*allow"):
        preview(running, load(tools={"mcp": []}))


def test_the_index_keeps_its_embedding_server(load):
    context = {"rag": {"profile": "main"}}
    assert preview(load(context=context), load(context=context, profiles=[MAIN | {"api_key": "rotated"}]))
    with pytest.raises(ConfigError, match="embedded by"):
        preview(load(context=context), load(context=context, profiles=[MAIN | {"model": "other"}]))


def test_a_change_to_the_dotenv_file_is_seen_but_the_environment_still_wins(load, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    for key in ("first", "second"):
        (tmp_path / ".env").write_text(f"MAIN_KEY={key}\n")
        config = load(profiles=[MAIN | {"api_key": "${MAIN_KEY}"}])
        assert config.profiles[0].api_key.get_secret_value() == os.environ["MAIN_KEY"] == key
    os.environ["MAIN_KEY"] = "outer"
    assert load(profiles=[MAIN | {"api_key": "${MAIN_KEY}"}]).profiles[0].api_key.get_secret_value() == "outer"
