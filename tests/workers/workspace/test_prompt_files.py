import os
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from transom.errors import ConfigError
from transom_workers.workspace import Workspace, cache, prompt_files
from transom_workers.workspace.prompt_files import clip
from transom_workers.workspace.workspace import folder_name


def loaded(workspace, name, scope="ann", is_admin_in_private=True):
    return next(file for file in workspace.files(scope, is_admin_in_private) if file.name == name)


def test_starter_files_are_short_and_hold_no_heartbeat_task(workspace):
    assert len(workspace.seed()) == 8
    files, skills = workspace.files("ann", is_admin_in_private=True), workspace.skills()
    assert [file.name.removesuffix(".md") for file in files if file.state == "ok"] == [
        *("AGENTS", "SOUL", "TOOLS", "IDENTITY", "USER", "HEARTBEAT")
    ]
    assert ([skill.name for skill in skills.found], skills.broken) == (["meeting-notes", "summarize"], ())
    listed = "".join(skill.name + skill.description + skill.location for skill in skills.found)
    assert len(listed + "".join(file.name + file.text for file in files)) < 1000
    assert workspace.heartbeat_tasks() == ""


def test_seeding_overwrites_nothing_in_any_letter_case(workspace):
    (workspace.root / "agents.md").write_text("mine")
    (workspace.root / "SOUL.md").touch()
    assert {"AGENTS.md", "SOUL.md"}.isdisjoint(path.name for path in workspace.seed(again=True))
    assert (loaded(workspace, "AGENTS.md").text, loaded(workspace, "SOUL.md").state) == ("mine", "empty")


def test_a_deleted_starter_file_returns_only_when_asked_for(workspace):
    workspace.seed()
    (workspace.root / "SOUL.md").unlink()
    assert workspace.seed() == []
    assert loaded(workspace, "SOUL.md").state == "missing"
    assert workspace.seed(again=True) == [workspace.root / "SOUL.md"]


def test_workers_that_start_together_write_each_file_once(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        written = [
            path for paths in pool.map(lambda _: Workspace(tmp_path / "new", 500).seed(), range(6)) for path in paths
        ]
    assert len(written) == len(set(written)) == 8


def test_an_unwritable_workspace_fails_init_but_not_a_start(tmp_path, caplog):
    (tmp_path / "file").touch()
    workspace = Workspace(tmp_path / "file" / "workspace", 500)
    assert workspace.seed() == []
    assert "Cannot write the starter files" in caplog.text
    assert {file.state for file in workspace.files("ann", True)} == {"missing"}
    with pytest.raises(ConfigError, match=r"agents\.defaults\.workspace"):
        workspace.seed(again=True)


def test_only_the_owner_gets_the_root_user_file(workspace):
    (workspace.root / "USER.md").write_text("the owner")
    workspace.folder("bob").write(("user.md",), b"bob")
    assert loaded(workspace, "USER.md", "bob", is_admin_in_private=True).text == "the owner"
    assert loaded(workspace, "USER.md", "bob", is_admin_in_private=False).text == "bob"
    assert loaded(workspace, "USER.md", "eve", is_admin_in_private=False).state == "missing"
    assert [file.name for file in workspace.files("bob", False)][-3:] == ["USER.md", "HEARTBEAT.md", "MEMORY.md"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_files_read_as_people_save_them(workspace, encoding, end):
    text = "Say “grüezi” at the café.\nPrices are in €.\n"
    (workspace.root / "Soul.MD").write_bytes(text.replace("\n", end).encode(encoding))
    assert loaded(workspace, "SOUL.md").text == text


def test_what_cannot_be_read_is_reported_and_is_no_error(workspace):
    (workspace.root / "AGENTS.md").mkdir()
    os.mkfifo(workspace.root / "SOUL.md")
    (workspace.root / "TOOLS.md").write_bytes(bytes(range(256)) * 8)
    (workspace.root / "IDENTITY.md").symlink_to("gone")
    (workspace.root / "USER.md").write_text(" \n")
    assert [file.state for file in workspace.files("ann", True)] == ["unreadable"] * 4 + ["empty", "missing", "missing"]


def test_links_are_followed_in_the_root_but_not_in_a_scope(workspace, tmp_path):
    (tmp_path / "elsewhere").write_text("linked")
    workspace.remember("ann", "a fact")
    memory = workspace.folder("ann").path / "MEMORY.md"
    assert loaded(workspace, "MEMORY.md").state == "ok"
    memory.unlink()
    memory.symlink_to(tmp_path / "elsewhere")
    (workspace.root / "SOUL.md").symlink_to(tmp_path / "elsewhere")
    assert loaded(workspace, "SOUL.md").text == "linked"
    assert (loaded(workspace, "MEMORY.md").state, loaded(workspace, "MEMORY.md").text) == ("unreadable", "")


def test_an_edit_that_leaves_the_timestamps_alone_is_seen(workspace, monkeypatch):
    path = workspace.root / "SOUL.md"
    path.write_text("one")
    frozen = path.stat()
    monkeypatch.setattr(cache, "os", SimpleNamespace(stat=lambda _: frozen, listdir=os.listdir))
    monkeypatch.setattr(cache, "time", SimpleNamespace(time_ns=lambda: frozen.st_ctime_ns))
    assert loaded(workspace, "SOUL.md").text == "one"
    path.write_text("two")
    assert loaded(workspace, "SOUL.md").text == "two"


def test_settled_files_are_not_opened_again_until_they_change(workspace, monkeypatch):
    workspace.seed()
    monkeypatch.setattr(cache, "TICK_NS", -(10**12))
    before = workspace.files("ann", True), workspace.skills()
    with monkeypatch.context() as closed:
        closed.setattr(os, "open", None)
        closed.setattr(os, "listdir", None)
        after = workspace.files("ann", True), workspace.skills()
    assert after == before
    (workspace.root / "SOUL.md").write_text("changed")
    assert loaded(workspace, "SOUL.md").text == "changed"


def test_a_long_file_keeps_whole_lines_of_head_and_tail_and_is_logged_once_for_each_change(workspace, caplog):
    lines = [f"rule number {n}" for n in range(200)]
    (workspace.root / "AGENTS.md").write_text("\n".join(lines))
    file = loaded(workspace, "AGENTS.md")
    kept = file.text.splitlines()
    assert (file.state, file.raw_chars, kept[0], kept[-1]) == ("truncated", 3089, lines[0], lines[-1])
    assert [line for line in kept if line not in lines] == [
        "[AGENTS.md is truncated here: it has 3,089 characters in all]"
    ]
    assert 470 < len(file.text) <= 500
    loaded(workspace, "AGENTS.md", scope="bob")
    assert len(caplog.records) == 1
    (workspace.root / "AGENTS.md").write_text("x" * 501)
    assert loaded(workspace, "AGENTS.md").raw_chars == 501
    assert len(caplog.records) == 2
    (workspace.root / "AGENTS.md").write_text("x" * 500)
    assert loaded(workspace, "AGENTS.md").state == "ok"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 300), min_size=1, max_size=20), st.integers(1, 400))
def test_a_clipped_text_never_passes_the_cap(lengths, cap):
    text = "<" + "\n".join("é" * length for length in lengths).ljust(cap) + ">"
    clipped = clip("A.md", text, cap)
    assert len(clipped) <= cap
    assert cap < 24 or (clipped[0], clipped[-1], clipped.count("truncated")) == ("<", ">", 1)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# Tasks\n\n- \n* [ ]\n1.\n---\n",
        "<!-- a\n- check mail\n-->",
        "Tasks\n=====\n- <!-- x -->",
        "<!--" + "- a\n" * 300,
    ],
)
def test_a_heartbeat_file_without_tasks_is_empty(workspace, text):
    (workspace.root / "heartbeat.md").write_text(text)
    assert workspace.heartbeat_tasks() == ""


@pytest.mark.parametrize(
    "text", ["# Tasks\n- [ ] mail", "<!-- a --> mail <!-- b -->", "#ops needs a summary", "- mail\n---"]
)
def test_a_heartbeat_task_is_found(workspace, text):
    (workspace.root / "HEARTBEAT.md").write_text(text)
    assert workspace.heartbeat_tasks() == text


def test_scopes_get_safe_folders_of_their_own():
    scopes = ["", ".", "..", "a/b", "a%2Fb", "a\\b", "a\0", "é", "e\u0301", "\ud800", "x" * 300, "x" * 301]
    names = {folder_name(scope) for scope in scopes}
    assert len(names) == len(scopes)
    assert all(name.isascii() and 0 < len(name) < 255 and not set(name) & set("./\\\0") for name in names)
    assert folder_name("telegram-group--1003") == "telegram-group--1003"


def test_a_stray_nul_does_not_reach_the_prompt():
    assert prompt_files.load("SOUL.md", "SOUL.md", "Be brief, café.\0".encode(), 100).text == "Be brief, café.\ufffd"
