"""`/context detail`: the few parts that matter first, and then every entry, folded into a line for each kind."""

from transom.traces.ledger import Entry, Kind, Ledger
from transom_gateway.views.layout import (
    NAMES,
    block,
    heading,
    is_estimate,
    notes,
    of_kind,
    paragraphs,
    percent,
    prefix,
    quoted,
    row,
    tokens,
)

_LARGEST = 5
_EXCERPT_CHARS = 24
_MESSAGES: tuple[Kind, ...] = ("history", "results", "attachments", "message")
_LISTED: tuple[Kind, ...] = (
    "file",
    "tools",
    "skills",
    "prompt",
    "summary",
    "pins",
    "retrieved",
    "memory",
    "recalled",
    "channel",
    "shared",
    "overheard",
)

# A part is worth trimming when it takes a tenth of the window, or a third of a request that is not small anyway.
_OF_THE_WINDOW, _OF_THE_REQUEST, _SMALL_TOKENS = 1 / 10, 1 / 3, 2000

_REMEDIES: tuple[tuple[tuple[Kind, ...], str, str], ...] = (
    (("history", "results", "attachments"), "The conversation", "`/compact` summarises its older part; `/new` ends it"),
    (("summary",), "The summary", "`/new` starts without it"),
    (("pins",), "Pins", "`/unpin` those that are done with"),
    (("tools",), "Tool schemas", "remove MCP servers that go unused, or turn `tools.enabled` off"),
    (("skills",), "Skills", "shorten their descriptions, or remove some"),
    (("retrieved",), "Retrieved text", "lower `context.rag.top_k` or `chunk_size`"),
    (("recalled",), "Recalled text", "lower `context.recall.max_tokens`"),
    (("shared",), "Shared text", "lower `context.sharing.max_context_size`"),
)


def context_detail(ledger: Ledger) -> str:
    messages = sorted(of_kind(ledger, *_MESSAGES), key=lambda entry: -entry.tokens)[:_LARGEST]
    folded = [
        *(_fold(NAMES[kind], of_kind(ledger, kind)) for kind in _LISTED),
        _fold("Largest messages", messages),
        _cacheable(ledger),
    ]
    return paragraphs(
        heading("Context in detail", ledger),
        _largest_parts(ledger),
        _advice(ledger),
        "\n".join(filter(None, folded)),
        notes(ledger),
    )


def _largest_parts(ledger: Ledger) -> str:
    parts = [(entry.label, entry.tokens) for entry in of_kind(ledger, "file")]
    parts += [(name, tokens(of_kind(ledger, kind))) for kind, name in NAMES.items() if kind != "file"]
    largest = sorted(parts, key=lambda part: -part[1])[:_LARGEST]
    rows = [row(name, f"{size:,} {percent(size, ledger.total):>4}") for name, size in largest if size]
    return block(rows) if rows else ""


def _advice(ledger: Ledger) -> str:
    options = [(tokens(of_kind(ledger, *kinds)), name, remedy) for kinds, name, remedy in _REMEDIES]
    options += [
        (entry.tokens, quoted(entry.label), "shorten it, or lower `bootstrap_max_chars`")
        for entry in of_kind(ledger, "file")
    ]
    size, name, remedy = max(options, key=lambda option: option[0])
    threshold = min(ledger.window * _OF_THE_WINDOW, max(ledger.total * _OF_THE_REQUEST, _SMALL_TOKENS))
    return f"💡 {name}, {percent(size, ledger.total)} of the request: {remedy}." if size > threshold else ""


def _fold(title: str, entries: list[Entry]) -> str:
    ranked = sorted(entries, key=lambda entry: -entry.tokens)
    return f"**{title}:** {', '.join(map(_item, ranked))}" if entries else ""


def _item(entry: Entry) -> str:
    name = quoted(entry.label)
    if entry.excerpt and entry.kind in (*_MESSAGES, "pins"):
        cut = "…" if len(entry.excerpt) > _EXCERPT_CHARS else ""
        name += f" “{quoted(entry.excerpt[:_EXCERPT_CHARS])}{cut}”"
    if entry.state == "ok":
        return f"{name} ({entry.tokens:,})"
    return f"{name} ({entry.tokens:,}, {entry.state})" if entry.tokens else f"{name} ({entry.state})"


def _cacheable(ledger: Ledger) -> str:
    stable = [entry for entry in prefix(ledger) if entry.tokens]
    if not stable:
        return "**Cacheable:** nothing"
    text = f"**Cacheable:** {percent(tokens(stable), ledger.total)}, up to {quoted(stable[-1].label)}."
    if is_estimate(ledger):
        return text
    return f"{text} The provider read {percent(ledger.cached, ledger.size)} from its cache."
