"""`transom ask`, `send` and `keys`, and the exit status of a piped chat."""

import json

from tests.emulators.provider import Fail, Say
from tests.support.bot import USER, profile, write_config
from tests.support.waiting import until


async def test_ask_with_no_server(transom, tmp_path, provider):
    write_config(tmp_path / "transom.toml", {"profiles": [profile(provider, retries=0)]})
    (tmp_path / "notes.txt").write_text("Tabs are not allowed.")
    provider.script(Say("**Fine** by me."), Fail(500, "Overloaded."))
    ran = await transom("ask", "review this", "--file", "notes.txt", input="\x1b[32m+\treturn 1\x1b[m\n/new\n")
    assert ran[:2] == (0, "**Fine** by me.\n")
    assert all(each in provider.requests[0].last_user for each in ("review this", "+\treturn 1\n/new", "Tabs are not"))

    failed = await transom("ask", "--json", input="\x1b[1mand this?\x1b[m\n" * 3)
    assert (
        failed.code == 1 and "Overloaded" in failed.err and "Overloaded" in json.loads(failed.out)["error"]["message"]
    )
    assert "and this?" in provider.requests[1].last_user and "review this" not in provider.requests[1].text

    for arguments, cause in [((), "Give a question"), (("a", "-f", "gone"), "gone"), (("a", "--profile", "x"), "main")]:
        refused = await transom("ask", *arguments)
        assert refused[:2] == (1, "") and cause in refused.err


async def test_a_piped_chat_fails_if_a_turn_of_that_run_did(transom, tmp_path, provider):
    write_config(tmp_path / "transom.toml", {"profiles": [profile(provider, retries=0)]})
    provider.script(Fail(500))
    failed = await transom("chat", input="one\ntwo\n")
    assert failed.code == 1 and "re: two" in failed.out and "1 turn failed" in failed.err
    assert (await transom("chat", input="three\n")).code == 0


async def test_send_waits_for_a_gateway_and_calls_no_model(transom, bot, provider):
    write_config(bot.folder / "transom.toml", bot.tables)
    early = await transom("send", bot.dm.key, input="The backup is **done**.\n")
    assert early.code == 0 and "No gateway" in early.err
    await bot.start()
    await until(lambda: bot.texts() == ["The backup is done."])
    for arguments in (("telegram:4444", "hi"), ("nowhere", "hi"), (bot.dm.key,)):
        assert (await transom("send", *arguments)).code == 1
    assert not provider.requests


async def test_a_key_is_shown_once_stored_hashed_and_revoked_at_once(transom, programs):
    await programs.start()
    made = [(await transom("keys", "create", f"telegram:{USER}", "--label", "laptop")).out for _ in range(3)]
    secrets = [each.removesuffix("\n") for each in made]

    async def statuses():
        headers = [{"Authorization": f"Bearer {secret}"} for secret in secrets]
        return [(await programs.http.get("/v1/models", headers=each)).status for each in headers]

    listing = (await transom("keys", "list")).out
    stored = b"".join(path.read_bytes() for path in programs.bot.config.sqlite_files if path.exists())
    assert "laptop" in listing and not any(secret in listing or secret.encode() in stored for secret in secrets)
    for which, left in [("1", [401, 200, 200]), (secrets[1], [401, 401, 200]), (f"telegram:{USER}", [401] * 3)]:
        assert (await transom("keys", "revoke", which)).code == 0
        assert await statuses() == left
    assert (await transom("keys", "revoke", "1")).code == 1
    assert (await transom("audit", "--action", "key")).out.count("key.") == 6
    assert "may not now" in (await transom("keys", "create", "telegram:4444")).err
