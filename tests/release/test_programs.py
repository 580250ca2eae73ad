"""Programs as they were written against the release."""

import asyncio
import time
from types import SimpleNamespace

import pytest

from tests.emulators.discord import DiscordEmulator
from tests.emulators.provider import Call, Say
from tests.emulators.slack import SlackEmulator
from tests.emulators.telegram import TelegramEmulator
from tests.support.bot import USER, profile, write_config
from tests.support.waiting import until
from transom.adapter import Chunk, File, Pace, Post
from transom.config import load_config
from transom.errors import RetryLater
from transom.events import Address, Attachment, Event, Sender
from transom.store import Store
from transom.transcript import Message, ToolCall, View
from transom_adapters.discord import DiscordAdapter
from transom_adapters.markup import for_discord, for_slack, for_telegram
from transom_adapters.slack import SlackAdapter
from transom_adapters.telegram import TelegramAdapter
from transom_workers.context.rag import Found, Hit, Index, Report
from transom_workers.context.recall import Recall, render
from transom_workers.models import Models
from transom_workers.models.records import Prompt, ToolSpec
from transom_workers.tools import Caller, Output, Tool, Toolbox
from transom_workers.workspace import Workspace


class ReleasedAdapter:
    """The released protocol and nothing more. Its first send meets a rate limit."""

    name = "telegram"
    pace = Pace()

    def __init__(self, receiving):
        self.receiving = receiving
        self.shown = {}
        self.limited = False

    async def check(self):
        return "a released adapter"

    async def run(self, host):
        self.host = host
        host.connected("oldbot")
        self.receiving.set()
        await asyncio.Future()

    def render(self, markdown):
        return [Chunk(markdown, markdown)] if markdown.strip() else []

    async def send(self, to, post):
        if not self.limited:
            self.limited = True
            raise RetryLater("Slow down.", 0.01)
        self.shown[post.key] = post.content
        return post.key

    async def edit(self, to, message_id, post):
        self.shown[message_id] = post.content

    async def delete(self, to, message_id):
        del self.shown[message_id]

    async def typing(self, to, message_id):
        pass

    async def download(self, attachment, limit):
        return b"The ferry leaves at nine."

    async def backlog(self, event):
        return []


class ReleasedHost:
    menu = ()

    def __init__(self):
        self.events = []

    def connected(self, name):
        pass

    async def accept(self, event):
        self.events.append(event)
        return True

    async def latest(self):
        return {}

    async def moved(self, old_chat, new_chat):
        pass

    async def settled(self, address):
        pass


@pytest.fixture
def configured(tmp_path):
    return lambda **tables: load_config(write_config(tmp_path / "transom.toml", tables))


async def test_a_released_adapter_carries_a_whole_turn(bot, provider, monkeypatch):
    adapter = ReleasedAdapter(bot.chat.receiving)
    monkeypatch.setattr("transom_adapters.telegram.TelegramAdapter", lambda settings: adapter)
    await bot.start()
    provider.script(
        Call(("write", {"path": "times.txt", "content": "09:00"})),
        Call(("send_file", {"path": "times.txt"})),
        Say("It leaves at nine.", chunks=3, gap=0.05),
    )
    address, notes = Address("telegram", str(USER)), Attachment("notes.txt", "text/plain", 25, "ref")
    event = Event("1", address, Sender(str(USER), "Ann"), "When?", time.time(), True, attachments=(notes,))
    assert await adapter.host.accept(event)
    assert not await adapter.host.accept(event)
    await adapter.host.settled(address)

    assert "The ferry leaves at nine." in provider.requests[0].text
    assert [each.plain for each in adapter.shown.values() if isinstance(each, Chunk)] == ["It leaves at nine."]
    assert [each.data for each in adapter.shown.values() if isinstance(each, File)] == [b"09:00"]
    assert await adapter.host.latest() == {address: "1"}
    assert "status" in [item.name for item in adapter.host.menu]


@pytest.mark.parametrize(
    ("emulator", "kind"),
    [(TelegramEmulator, TelegramAdapter), (DiscordEmulator, DiscordAdapter), (SlackEmulator, SlackAdapter)],
)
async def test_a_released_host_drives_each_adapter(emulator, kind, configured):
    async with emulator() as chat:
        adapter, host = kind(configured(**{chat.name: chat.settings}).platforms[chat.name]), ReleasedHost()
        running = asyncio.create_task(adapter.run(host))
        try:
            await chat.ready()
            await chat.say(chat.dm(USER), USER, "hello")
            (event,) = await until(lambda: host.events)
            assert (event.text, event.direct, event.sender.id) == ("hello", True, chat.user_id(USER))
            sent = await adapter.send(event.address, Post(adapter.render("**one**")[0], "key1"))
            await adapter.edit(event.address, sent, Post(adapter.render("**two**")[0], "key2"))
            assert [post.text for post in chat.posts(event.address)] == ["two"]
        finally:
            running.cancel()
            await asyncio.wait([running])


def test_markup():
    rendered = [convert("**bold**")[0].markup for convert in (for_telegram, for_discord, for_slack)]
    assert all("bold" in markup and markup != "bold" for markup in rendered)


async def test_models(provider, configured):
    models = Models(configured(profiles=[profile(provider, context_window=9000)]), print)
    await models.start()
    try:
        model, prompt, drafts = models.get("main"), Prompt("Be brief.", (Message("user", "hello"),), 100), []
        answer = await models.complete(model, prompt, drafts.append)
        assert (model.name, model.window, model.profile.name) == ("main-model", 9000, "main")
        assert (answer.message.text, answer.cut_short, drafts[-1]) == ("re: hello", False, "re: hello")
        assert answer.usage.prompt == provider.requests[0].prompt_tokens
        assert models.body(model, prompt)["messages"] == provider.requests[0].body["messages"]
        assert len(await models.embed("main", "embedder", ["one", "two"])) == 2
        assert "main-model" in await models.check("main")
    finally:
        await models.aclose()


async def test_an_index(tmp_path, configured):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/depot.md").write_text("The depot code is QX-7731.\n")
    config = configured(context={"rag": {"index_paths": ["docs"], "model": "none"}})
    store = Store(f"sqlite:///{tmp_path}/transom.db")
    await store.open()
    try:
        index = Index(config, store, Models(config, print), None)
        report = await index.build()
        found = await index.search("depot code", top_k=1)
    finally:
        await store.aclose()
    assert isinstance(report, Report) and (report.files, report.chunks) == (1, 1)
    assert isinstance(found, Found) and isinstance(found.hits[0], Hit)
    assert (found.hits[0].path, found.hits[0].first_line) == ("docs/depot.md", 1)
    assert index.resolve("docs/depot.md") == tmp_path / "docs/depot.md" and "docs/depot.md" in index.paths()


async def test_recall(bot):
    await bot.start()
    for text in ("My locker code is 4417.", "The weather is fine."):
        await bot.ask(text)
    recall = Recall(bot.config, bot.store, None)
    found = await recall.find(await bot.view(), "locker code", through=None, max_tokens=500)
    await recall.aclose()
    assert "My locker code is 4417." in render(found, "UTC")[0]


async def test_a_workspace_and_a_toolbox_with_a_tool_of_its_own(configured):
    async def shout(caller, arguments):
        return Output(f"{caller.person}: {arguments['text'].upper()}")

    async def no_results(caller, id):
        return None

    config = configured()
    workspace = Workspace(config.workspace, 1000)
    assert workspace.root / "AGENTS.md" in workspace.seed()
    assert workspace.skills().named("summarize").description

    schema = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
    extra = [Tool(ToolSpec("shout", "Shout.", schema), shout)]
    indexed = SimpleNamespace(resolve=lambda path: None, paths=list)
    toolbox = Toolbox(config, workspace, extra=extra, indexed=indexed, results=no_results)
    caller = Caller(View(1, 1), "ann", "ann", False, True, "main", "UTC")

    async def call(name):
        tool, arguments = toolbox.check(caller, ToolCall("1", name, '{"text": "Likes tea."}'))
        return (await toolbox.call(tool, caller, arguments)).text

    assert await call("shout") == "ann: LIKES TEA."
    await call("remember")
    assert "Likes tea." in {file.name: file.text for file in workspace.files("ann", False)}["MEMORY.md"]
    released_tools = {"read", "write", "edit", "list", "send_file", "remember", "web_fetch"}
    assert released_tools <= {tool.spec.name for tool in toolbox.tools(caller)}
