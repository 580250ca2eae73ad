import asyncio
import io
import json
import logging
import sys

import pytest

from transom import logs
from transom.config import Config
from transom.errors import ConfigError
from transom.logs import HIDDEN

log = logging.getLogger("transom_gateway.test")
# Assembled here so that secret scanners pass over this file.
TELEGRAM = "123456789:" + "Ab_-" * 9
SHAPES = [TELEGRAM, TELEGRAM.replace(":", "%3A"), f"{'M' * 26}.Gabcde.{'x' * 38}", "xoxb-" + "1" * 20, "sk-" + "a" * 40]


class Stderr(io.StringIO):
    terminal = False

    def isatty(self):
        return self.terminal


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Configure logging, give what it writes to, and afterwards put everything back."""
    root = logging.getLogger()
    levels = {logger: logger.level for logger in (root, *map(logging.getLogger, logs.OUR_PACKAGES))}
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(logs, "_secrets", ())

    def start(*, terminal=False, file=None, **keys):
        stderr = Stderr()
        stderr.terminal = terminal
        monkeypatch.setattr(sys, "stderr", stderr)
        monkeypatch.setattr(root, "handlers", [])
        tables = {"database_url": "postgresql://u:transom@db/t", "discord": {"token": "plain/secret"}, "logging": keys}
        logs.configure(Config(home=tmp_path, **tables), file=file)
        handlers.extend(root.handlers)
        return stderr

    handlers = []
    yield start
    logging.captureWarnings(False)
    for handler in handlers:
        handler.close()
    for logger, level in levels.items():
        logger.setLevel(level)


async def test_each_json_record_carries_its_own_turn(start):
    stderr = start()

    async def turn(name):
        logs.turn_id.set(name)
        await asyncio.sleep(0)
        log.info("in %s", name)

    await asyncio.gather(turn("a"), turn("b"))
    log.info("between")
    log.debug("too fine")
    records = [json.loads(line) for line in stderr.getvalue().splitlines()]
    assert [(r["message"], r.get("turn")) for r in records] == [("in a", "a"), ("in b", "b"), ("between", None)]


@pytest.mark.parametrize(
    ("terminal", "style", "is_json"), [(True, "auto", False), (True, "json", True), (False, "text", False)]
)
def test_the_format_follows_the_terminal_unless_it_is_set(start, terminal, style, is_json):
    stderr = start(terminal=terminal, format=style)
    log.info("hello")
    assert stderr.getvalue().startswith("{") == is_json


def test_a_message_cannot_forge_a_record_or_drive_the_terminal(start):
    stderr = start(terminal=True)
    log.warning("one\ntwo\x1b[2J")
    assert stderr.getvalue().endswith("WARNING transom_gateway.test: one\n    two\ufffd[2J\n")


@pytest.mark.parametrize("style", ["text", "json"])
def test_secrets_are_hidden_in_messages_tracebacks_and_crashes(start, monkeypatch, style):
    monkeypatch.setenv("GEMINI_API_KEY", "provider-key")
    stderr = start(format=style)
    hidden = ["plain/secret", "plain%2Fsecret", "provider-key", *SHAPES]
    error = RuntimeError(" ".join(hidden))
    log.error("failed: %s", error, exc_info=error)
    log.error("wrong arguments %d", error)
    sys.excepthook(RuntimeError, error, None)
    assert stderr.getvalue().count(HIDDEN) == 3 * len(hidden)
    assert [secret for secret in hidden if secret in stderr.getvalue()] == []


def test_a_short_password_is_hidden_only_in_its_url(start):
    start()
    assert logs.redact("transom: postgresql://u:transom@db/t") == "transom: postgresql://u:[redacted]@db/t"
    assert logs.redact(f"https://api.test/bot{TELEGRAM}/getMe") == "https://api.test/bot[redacted]/getMe"


def test_libraries_stay_quiet_at_debug_even_if_they_set_their_own_level(start):
    stderr = start(level="debug")
    chatty = logging.getLogger("chatty_library")
    chatty.setLevel(logging.DEBUG)
    chatty.info("what a user wrote")
    chatty.warning("reconnecting")
    log.debug("ours")
    assert [json.loads(line)["message"] for line in stderr.getvalue().splitlines()] == ["reconnecting", "ours"]


def test_a_file_takes_the_place_of_stderr_and_rotates(start, tmp_path):
    file = tmp_path / "logs/transom.log"
    stderr = start(file=file)
    for _ in range(6):
        log.info("word " * 200_000)
    log.info("last")
    assert (stderr.getvalue(), file.read_text()[-7:]) == ("", ": last\n")
    assert sorted(path.name for path in file.parent.iterdir()) == ["transom.log", "transom.log.1"]


def test_a_log_file_that_cannot_be_written_is_a_config_error(start, tmp_path):
    with pytest.raises(ConfigError, match="cannot be written"):
        start(file=tmp_path)
