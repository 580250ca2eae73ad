"""A released config file loads, and a program finds each value where it did."""

import os
import tomllib
from pathlib import Path

import pytest
from pydantic import SecretStr

from tests.release.home import RECORDED as FIRST
from tests.release.office import RECORDED as SECOND
from tests.support.bot import write_config
from transom.config import find_config, find_home, load_config, secrets

EVERY_KEY = SECOND / "every_key.toml"


def as_written(loaded, written):
    """The parts of a loaded value that a file names, in the file's own types."""
    if isinstance(written, dict):
        member = loaded.__getitem__ if isinstance(loaded, dict) else loaded.__getattribute__
        return {key: as_written(member(key), value) for key, value in written.items()}
    if isinstance(written, list):
        return [as_written(*pair) for pair in zip(loaded, written, strict=True)]
    if isinstance(loaded, SecretStr):
        return loaded.get_secret_value()
    return str(loaded) if isinstance(loaded, Path) else loaded


@pytest.mark.parametrize("path", [FIRST / "every_key.toml", EVERY_KEY], ids=["0002", "0013"])
def test_every_key_keeps_its_value(path):
    written, config = tomllib.loads(path.read_text()), load_config(path)
    assert as_written(config, written) == written
    assert (config.default_profile, list(config.platforms)) == ("second", ["telegram", "discord", "slack"])
    assert {"a-model-key", "xoxb-a-token"} <= set(secrets(config))


@pytest.mark.parametrize(
    ("key", "choices"),
    [
        ("agents.defaults.queue", "collect followup steer interrupt"),
        ("agents.defaults.think", "off minimal low medium high xhigh"),
        ("tools.web_search.provider", "searxng brave tavily"),
        ("logging.level", "debug info warning error"),
        ("logging.format", "auto text json"),
    ],
)
def test_every_choice_can_be_set_by_its_variable(key, choices, monkeypatch):
    for choice in choices.split():
        monkeypatch.setenv(f"TRANSOM_{key.replace('.', '__').upper()}", choice)
        value = load_config(EVERY_KEY)
        for name in key.split("."):
            value = getattr(value, name)
        assert value == choice


def test_other_spellings_placeholders_and_default_places(tmp_path, monkeypatch):
    tables = {
        "agents": {"defaults": {"bootstrapMaxChars": 900}},
        "profiles": [{"name": "a", "default_model": "${MODEL}", "base_url": "${UNSET_URL:-http://example.org/v1}"}],
    }
    path = write_config(tmp_path / "elsewhere/bot.toml", tables)
    (path.parent / ".env").write_text("MODEL=from-dotenv\n")
    monkeypatch.setenv("TRANSOM_CONFIG", str(path))
    monkeypatch.setattr(os, "environ", os.environ.copy())  # Loading adds what is in `.env`.
    config, home = load_config(), tmp_path / "home"
    assert (find_config(), find_home(), config.workspace) == (path, home, home / "workspace")
    assert config.database_url.get_secret_value() == f"sqlite:///{home}/transom.db"
    assert (config.profiles[0].model, config.profiles[0].base_url) == ("from-dotenv", "http://example.org/v1")
    assert config.agents.defaults.bootstrap_max_chars == 900
