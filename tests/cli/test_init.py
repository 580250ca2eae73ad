import asyncio
import os
import re
import stat
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.emulators.discord import DiscordEmulator
from tests.emulators.provider import Rules
from tests.emulators.slack import SlackEmulator
from tests.emulators.telegram import TelegramEmulator
from tests.support.bot import STRANGER
from transom.config import load_config
from transom_cli import processes
from transom_cli.commands import questions


def servers(chat):
    return {f"TRANSOM_{chat.name}__{key}".upper(): url for key, url in chat.settings.items() if key.endswith("_url")}


def tokens(chat):
    return [value for key, value in chat.settings.items() if key.endswith("token")]


def lines(*answers):
    return "".join(f"{answer}\n" for answer in answers)


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


async def test_someone_who_does_not_know_their_id_gets_from_init_to_an_answer(transom, provider, home, monkeypatch):
    async with TelegramEmulator() as chat:
        answers = lines("telegram", *tokens(chat), "", "other", f"{provider.url}/v1", "some-model", provider.key)
        ran = await transom("init", input=answers, **servers(chat))
        assert ran.code == 0, ran.err
        assert chat.bot_name in ran.out and "transom pairing approve CODE" in ran.out
        for secret in (*tokens(chat), provider.key):
            assert secret in (home / ".env").read_text()
            assert secret not in (home / "transom.toml").read_text() + ran.out + ran.err
        assert stat.S_IMODE((home / ".env").stat().st_mode) == 0o600

        monkeypatch.setattr(os, "environ", os.environ | servers(chat))
        stopping, dm = asyncio.Event(), chat.dm(STRANGER)
        serving = asyncio.create_task(processes.run(load_config(), stopping, gateway=True, worker=True))
        await chat.say(dm, STRANGER, "hello")
        code = (await chat.wait_posts(dm, 1))[0].text.split("code is ")[1][:8]
        assert f'add "{STRANGER}" to admins' in (await transom("pairing", "approve", code)).out
        await chat.wait_posts(dm, 2)
        await chat.say(dm, STRANGER, "hello again")
        assert (await chat.wait_posts(dm, 3))[-1].text == "re: hello again"
        stopping.set()
        await serving


async def test_a_second_run_adds_a_platform_and_discord_gets_its_invite_link(transom):
    async with SlackEmulator() as slack, DiscordEmulator() as discord:
        ran = await transom("init", input=lines("3", *tokens(slack), "U01234567", "auto", "30"), **servers(slack))
        assert load_config().context.channels.remember_days == 30
        [manifest] = re.findall(r"^/.*manifest\.yaml$", ran.out, re.MULTILINE)
        assert "socket_mode_enabled" in Path(manifest).read_text()
        ran = await transom("init", input=lines("Discord", *tokens(discord), "42", ""), **servers(discord))
    steps = ran.out.partition("Next:")[2]
    assert "https://discord.com/oauth2/authorize?client_id=" in steps and "permissions=" in steps
    assert "Send Messages In Threads" in steps and "pairing" not in steps
    config = load_config()
    assert (config.slack.admins, config.discord.admins, config.profiles) == (("U01234567",), ("42",), ())
    assert config.slack.app_token.get_secret_value() == slack.settings["app_token"]


async def test_a_hosted_provider_needs_only_its_key(transom, provider):
    answers = lines("none", "anthropic", "claude-sonnet-4-5", provider.key)
    assert (await transom("init", input=answers, ANTHROPIC_API_BASE=provider.url)).code == 0
    (profile,) = load_config(role="gateway").profiles
    assert (profile.model, len(provider.requests)) == ("anthropic/claude-sonnet-4-5", 1)


async def test_with_no_input_it_writes_the_starter_files_and_overwrites_none(transom, home):
    ran = await transom("init")
    assert ran.code == 0 and "Run `transom` to chat" in ran.out
    assert stat.S_IMODE(home.stat().st_mode) == 0o700
    (home / "workspace/SOUL.md").write_text("mine")
    (home / "workspace/AGENTS.md").unlink()
    assert "Wrote 1 starter file " in (await transom("init")).out
    assert (home / "workspace/SOUL.md").read_text() == "mine"
    assert (home / "workspace/AGENTS.md").read_text()


def test_a_pipe_that_stays_silent_is_not_waited_for(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin, os.fdopen(writing, "w"):
        monkeypatch.setattr(sys, "stdin", stdin)
        monkeypatch.setattr(questions, "PIPE_SECONDS", 0.01)
        with pytest.raises(questions.NoAnswer):
            questions.Asker().text("Anyone?")


async def test_what_fails_its_check_is_not_saved_or_shown(transom, provider, home):
    async with TelegramEmulator() as chat:
        ran = await transom("init", input=lines("telegram", "123:wrong-token"), **servers(chat))
        assert ran.code == 1 and "BotFather" in ran.err and "wrong-token" not in ran.out + ran.err
        assert not (home / ".env").exists()
        answers = lines("telegram", *tokens(chat), "1", "other", f"{provider.url}/v1", "some-model", "a-wrong-key")
        ran = await transom("init", input=answers, **servers(chat))
    assert ran.code == 1 and "a-wrong-key" not in ran.out + ran.err + (home / ".env").read_text()
    assert load_config().telegram and not load_config().profiles


async def test_a_missing_v1_is_added_by_init_and_named_by_doctor(transom, provider, home):
    ran = await transom("init", input=lines("none", "other", f"{provider.url}/", "some-model", "a-wrong-key"))
    assert ran.code == 1 and re.search("With /v1 at the end .* API key", ran.err)
    ran = await transom("init", input=lines("none", "other", f"{provider.url}/", "some-model", provider.key))
    assert ran.code == 0 and f"its address is {provider.url}/v1" in ran.out
    assert load_config(role="gateway").profiles[0].base_url == f"{provider.url}/v1"
    ran = await transom("doctor", TRANSOM_PROFILES__0__BASE_URL=provider.url)
    assert ran.code == 1 and "answers only under /v1" in ran.out


async def test_after_a_failed_check_only_the_wrong_answer_is_typed_again(transom, provider, monkeypatch):
    provider.models["some-modle"] = Rules(exists=False)
    first = ["none", "other", f"{provider.url}/v1", "some-modle", provider.key]
    typed, prompts = iter([*first, "", "", "some-model", ""]), []

    def type_in(prompt):
        prompts.append(prompt)
        return next(typed)

    monkeypatch.setattr(questions, "sys", SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: True)))
    monkeypatch.setattr(questions, "getpass", type_in)
    monkeypatch.setattr("builtins.input", type_in)
    ran = await transom("init")
    assert ran.code == 0 and "was not found" in ran.out and provider.key not in "".join(prompts)
    (profile,) = load_config().profiles
    assert (profile.model, profile.api_key.get_secret_value()) == ("some-model", provider.key)


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        (["irc"], "Line 1 of the input: Choose one of telegram"),
        (["telegram", "two words"], "Line 2 of the input: That is not a token"),
        (["none", "other", "localhost:8000"], "Line 3 of the input: Give an address"),
        (["none", "other", "http://127.0.0.1:99999/v1"], "Line 3 of the input: Give an address"),
    ],
)
async def test_a_bad_answer_is_named_by_its_line(transom, answers, words):
    ran = await transom("init", input=lines(*answers))
    assert ran.code == 1 and words in ran.err


async def test_files_and_answers_saved_on_windows_keep_what_they_say(transom, tmp_path):
    config = tmp_path / "my bot" / "bot.toml"
    config.parent.mkdir()
    config.write_bytes('# Café\r\n[[profiles]]\r\nname = "a"\r\nmodel = "m"\r\napi_key = "${K}"'.encode("utf-16"))
    config.with_name(".env").write_bytes("K=first-key".encode("utf-8-sig"))
    async with TelegramEmulator() as chat:
        answers = f'telegram\r\n "{tokens(chat)[0]}" \r\n7'.encode("utf-16")
        ran = await transom("--config", config, "init", input=answers, **servers(chat))
    assert f"transom serve --config '{config}'" in ran.out
    assert config.read_text(encoding="utf-8").startswith("# Café\n")
    assert config.with_name(".env").read_text() == f"K=first-key\nTELEGRAM_BOT_TOKEN={tokens(chat)[0]}\n"
    assert load_config(config, "gateway").telegram.admins == ("7",)
