import asyncio
import fcntl
import shutil

import pytest

from tests.support.waiting import until
from tests.workers.tools.rig import BOB, OWNER, SECRET, Rig
from transom_workers.tools import shell
from transom_workers.tools.shell import sandbox_problem

HOLD_A_LOCK = "flock lock sh -c 'touch started; sleep 600' & while [ ! -e started ]; do sleep 0.01; done"


@pytest.fixture
async def sandboxed(tmp_path):
    def build(collections=(), **limits):
        return Rig(tmp_path / "workspace", collections=collections, exec={"enabled": True, **limits})

    if problem := await sandbox_problem(build().config):
        pytest.skip(problem)
    return build


@pytest.fixture
def no_bubblewrap(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda _: None)


def released(path):
    with path.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


async def test_a_command_runs_in_the_scopes_folder(sandboxed):
    rig = sandboxed()
    assert await rig(OWNER, "exec", command="echo é > a; cat - a; echo oops >&2; exit 3") == "Exit status 3.\né\noops"
    assert await rig(OWNER, "read", path="a") == "é\n"
    assert "name: summarize" in await rig(OWNER, "exec", command="cat $SKILLS/summarize/SKILL.md")
    assert "Read-only" in await rig(OWNER, "exec", command="touch $SKILLS/summarize/new")


async def test_a_command_sees_no_secret_and_its_links_lead_nowhere(sandboxed, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", SECRET)
    rig = sandboxed()
    (rig.folder(BOB) / "diary").write_text(SECRET)
    files = f"{rig.root}/transom.toml ../../transom.db ../bob/diary"
    result = await rig(OWNER, "exec", command=f"env; cat {files}; ln -s ../bob/diary link")
    assert result.count("No such file") == 3
    assert SECRET not in result
    assert "links are not followed" in await rig(OWNER, "read", path="link")


async def test_an_installation_in_a_system_folder_is_hidden(sandboxed, tmp_path, monkeypatch):
    monkeypatch.setattr(shell, "_PROGRAMS", (*shell._PROGRAMS, str(tmp_path)))
    (tmp_path / "program").write_text("visible")
    (tmp_path / "pay").mkdir()
    (tmp_path / "pay/bands").write_text(SECRET)
    rig = sandboxed(collections=[{"name": "pay", "paths": [tmp_path / "pay"], "roles": ["admin"]}])
    (rig.folder(BOB) / "diary").write_text(SECRET)
    assert await rig(OWNER, "exec", command=f"find {tmp_path} -type f -exec cat {{}} +") == "Exit status 0.\nvisible"


async def test_only_the_sandbox_keeps_a_command_from_our_own_listener(sandboxed, monkeypatch):
    async with await asyncio.start_server(lambda _, writer: writer.close(), "127.0.0.1", 0) as server:
        command = f"bash -c ': < /dev/tcp/127.0.0.1/{server.sockets[0].getsockname()[1]}'"
        assert "Connection refused" in await sandboxed()(OWNER, "exec", command=command)
        monkeypatch.setattr(shutil, "which", lambda _: None)
        assert await sandboxed(allow_unsandboxed=True)(OWNER, "exec", command=command) == "Exit status 0."


async def test_time_and_output_are_limited(sandboxed):
    assert await sandboxed(timeout_seconds=0.2)(OWNER, "exec", command="sleep 600") == "Stopped after 0.2 s."
    result = await sandboxed(max_output_bytes=10)(OWNER, "exec", command="yes")
    assert result == "Stopped after printing 10 bytes.\ny\ny\ny\ny\ny"


@pytest.mark.parametrize("cancelled", [False, True])
@pytest.mark.parametrize("waived", [False, True])
async def test_nothing_outlives_a_command(sandboxed, request, cancelled, waived):
    if waived:
        request.getfixturevalue("no_bubblewrap")
    rig = sandboxed(allow_unsandboxed=waived)
    call = asyncio.create_task(rig(OWNER, "exec", command=HOLD_A_LOCK + ("; wait" if cancelled else "")))
    await until(lambda: (rig.folder(OWNER) / "started").exists())
    if cancelled:
        call.cancel()
    await asyncio.wait([call])
    assert call.cancelled() if cancelled else call.result() == "Exit status 0."
    await until(lambda: released(rig.folder(OWNER) / "lock"))


async def test_without_a_sandbox_exec_refuses_before_anyone_is_asked(tmp_path, no_bubblewrap):
    rig = Rig(tmp_path, exec={"enabled": True})
    assert (await rig(OWNER, "exec", command="touch ran")).startswith("Error: exec has no sandbox")
    async with rig.running():
        assert (await rig(OWNER, "exec", command="touch ran")).startswith("Refused: exec has no sandbox")
        assert rig.toolbox.problems() == [await sandbox_problem(rig.config)]
    assert not (rig.folder(OWNER) / "ran").exists()
    assert await sandbox_problem(Rig(tmp_path).config) is None


async def test_a_bubblewrap_that_cannot_start_is_no_sandbox(tmp_path, monkeypatch):
    (tmp_path / "bwrap").write_text("#!/bin/sh\necho 'No permission to create a namespace' >&2; exit 1")
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "No permission to create a namespace" in await sandbox_problem(Rig(tmp_path, exec={"enabled": True}).config)


async def test_a_waived_sandbox_still_passes_on_no_secret(tmp_path, no_bubblewrap, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", SECRET)
    rig = Rig(tmp_path, exec={"enabled": True, "allow_unsandboxed": True})
    assert await rig(OWNER, "exec", command="echo $HOME $OPENAI_API_KEY") == f"Exit status 0.\n{rig.folder(OWNER)}"
    assert "all of the worker's rights" in await sandbox_problem(rig.config)


def test_the_admin_is_shown_characters_that_could_hide_part_of_a_command(tmp_path):
    tool = Rig(tmp_path, exec={"enabled": True}).toolbox.tools(OWNER)[-1]
    assert tool.approval({"command": "echo é\rls\x1b[2K\u202e\n\tpwd"}) == "echo é\\rls\\x1b[2K\\u202e\n\tpwd"
