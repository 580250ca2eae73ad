"""What a running bot offered to people and to monitoring."""

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from tests.support.bot import ADMIN, profile
from tests.support.servers import free_port

# Each command and alias, with a word of its answer, in an order in which each has something to act on.
COMMANDS = [
    ("/help", "/status"),
    ("/start", "/status"),
    ("/commands", "/status"),
    ("/whoami", "telegram:1111"),
    ("/status", "main-model"),
    ("/context", "AGENTS.md"),
    ("/context list", "AGENTS.md"),
    ("/context detail", "AGENTS.md"),
    ("/context diff", "user"),
    ("/why", "made from"),
    ("/why share", "admins"),
    ("/why unshare", "admins"),
    ("/source 1", "source"),
    ("/console", "console"),
    ("/console end", "console"),
    ("/quiet on", "thread"),
    ("/usage", "30 days"),
    ("/search depot", "index_paths"),
    ("/timezone Asia/Tokyo", "Asia/Tokyo"),
    ("/tz", "Asia/Tokyo"),
    ("/pin Tea at four.", "pin"),
    ("/pins", "Tea at four."),
    ("/unpin all", "pin"),
    ("/memory", "remember"),
    ("/forget all", "memory"),
    ("/skills", "summarize"),
    ("/skill summarize this text", "re:"),
    ("/retry", "re:"),
    ("/schedules", "reminders"),
    ("/schedules cancel 1", "reminder"),
    ("/compact", "compact"),
    ("/compact show", "compact"),
    ("/compact undo", "compact"),
    ("/stop", "nothing"),
    ("/approve", "waiting"),
    ("/deny", "waiting"),
    ("/pair list", "paired"),
    ("/pair approve ABCDEFGH", "code"),
    ("/pair deny ABCDEFGH", "code"),
    ("/pair revoke 9", "paired"),
    ("/new", "new"),
    ("/reset", "default"),
]
DIRECTIVES = {
    "think": "off minimal low medium high xhigh",
    "t": "low",
    "verbose": "on full off",
    "v": "off",
    "model": "second",
    "reasoning": "on off",
    "queue": "collect followup steer interrupt",
    "usage": "on off",
    "activation": "always mention",
}
CONTEXT_FIELDS = "profile model at sent window compact_at total estimate reported cached cacheable_prefix notes"
ENTRY_FIELDS = "kind label tokens digest chars raw_chars state excerpt"
PARTS = """tools prompt file skills pins summary history results attachments clock recalled shared retrieved overheard
    message framing"""
METRICS = {
    "transom_queue_depth": ("gauge", "state"),
    "transom_queue_age_seconds": ("gauge",),
    "transom_outbox_depth": ("gauge",),
    "transom_workers": ("gauge",),
    "transom_stage_seconds": ("histogram", "stage", "le"),
    "transom_messages": ("counter", "platform", "outcome"),
    "transom_turns": ("counter", "outcome"),
    "transom_tokens": ("counter", "profile", "kind"),
    "transom_cost_usd": ("counter", "profile"),
}
METRICS_OF_MISHAPS = ("transom_failures", "transom_takeovers")


async def test_every_chat_command_answers(bot, provider):
    await bot.start()
    for text in ("one", "two"):
        await bot.ask(text, ADMIN)
    for view, start in [("map", b"\x89PNG"), ("raw", b"{")]:
        await bot.ask(f"/context {view}", ADMIN)
        file = bot.chat.posts(bot.chat.dm(ADMIN))[-1].file
        assert file.data.startswith(start)
    for command, word in COMMANDS:
        answer = await bot.ask(command, ADMIN)
        assert word.lower() in answer.lower() and "There is no /" not in answer, (command, answer)
        assert answer.startswith("re:") == (word == "re:"), (command, answer)


async def test_every_directive_takes_its_choices(bot, provider):
    await bot.start(profiles=[profile(provider, name, reasoning=True) for name in ("main", "second")])
    group = bot.chat.group(1)
    for name, choices in DIRECTIVES.items():
        for choice in choices.split():
            answer = await bot.ask(f"/{name} {choice}", ADMIN, group)
            assert choice in answer and "choices" not in answer.lower(), (name, answer)
    assert provider.requests == []
    await bot.ask("/model main hello", ADMIN, group)
    await bot.ask("hello", ADMIN, group)
    await bot.ask("/model default", ADMIN, group)
    await bot.ask("hello", ADMIN, group)
    assert [request.model for request in provider.requests] == ["main-model", "second-model", "main-model"]


async def test_context_json_routes_and_metrics_keep_their_fields(bot, provider):
    listen = f"127.0.0.1:{free_port()}"
    priced = profile(provider, input_usd_per_million=1, output_usd_per_million=2)
    await bot.start(http={"listen": listen}, profiles=[priced])
    await bot.ask("hello")

    ledger = await bot.ledger()
    assert set(CONTEXT_FIELDS.split()) <= set(ledger) and set(PARTS.split()) <= set(ledger["parts"])
    assert set(ENTRY_FIELDS.split()) <= set(ledger["entries"][0])
    assert ledger["total"] == sum(ledger["parts"].values()) == sum(entry["tokens"] for entry in ledger["entries"])
    assert ledger["reported"] == provider.requests[0].prompt_tokens

    async with aiohttp.ClientSession(f"http://{listen}", raise_for_status=True) as http:
        assert await (await http.get("/healthz")).text() == "ok\n"
        ready = await (await http.get("/readyz")).json()
        exposition = await (await http.get("/metrics")).text()
    assert ready["ready"] and {ready["checks"][name] for name in ("database", "worker", "telegram")} == {"ok"}
    families = {family.name: family for family in text_string_to_metric_families(exposition)}
    for name, (kind, *labels) in METRICS.items():
        assert (families[name].type, set(families[name].samples[0].labels)) == (kind, set(labels)), name
    assert {families[name].type for name in METRICS_OF_MISHAPS} == {"counter"}
