"""How the Bot API reads a message's text: the markup parsers, their errors, and the limits."""

import re
from dataclasses import dataclass
from typing import NamedTuple

MAX_RAW_BYTES = 32_768
MAX_ENTITIES = 100

_KINDS = {
    **dict.fromkeys(("b", "strong"), "bold"),
    **dict.fromkeys(("i", "em"), "italic"),
    **dict.fromkeys(("u", "ins"), "underline"),
    **dict.fromkeys(("s", "strike", "del"), "strikethrough"),
    **dict.fromkeys(("span", "tg-spoiler"), "spoiler"),
    "a": "text_link",
    "tg-emoji": "custom_emoji",
    "tg-time": "date_time",
    **{name: name for name in ("code", "pre", "blockquote")},
}
_TAG = re.compile(r"""<(/?)([^\s>]*)((?:"[^"]*"|'[^']*'|[^>"'])*)(>?)""")
_ATTRIBUTE = re.compile(r"""([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([\w.-]+))""")
_REFERENCE = re.compile(r"&(?:(lt|gt|amp|quot)(?![a-zA-Z])|#(\d{1,6})|#x([0-9a-fA-F]{1,5}));?")
_NAMED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}
_MARKDOWN = re.compile(
    r"\\(?P<escaped>[!-~])|```(?:[^\s`]*\n)?(?P<pre>(?:\\.|[^\\])*?)```|`(?P<code>(?:\\.|[^\\`])*)`"
    r"|(?P<mark>\|\||__|[*_~]|\[|\]\((?:\\.|[^\\)])*\))|(?P<quote>^>)|(?P<plain>.)",
    re.S | re.M,
)
_BLANK = re.compile(r"[\s\x00-\x20\u180e\u200b-\u200f\u202e\u2800\ufeff\ufffc]*")
_MENTION = re.compile(r"(?<!\w)@[A-Za-z0-9_]{2,32}(?!\w)")
_URL = re.compile(r"https?://\S|\b[a-z0-9-]{1,63}\.(?:com|org|net|io)\b", re.I)


class Rejected(Exception):
    """An error reply of the Bot API."""

    def __init__(self, description: str, code: int = 400, *, staged: bool = False, **parameters: int) -> None:
        super().__init__(f"Bad Request: {description}" if code == 400 else description)
        self.code, self.staged, self.parameters = code, staged, parameters


class Entity(NamedTuple):
    """Counted in code points."""

    kind: str
    start: int
    end: int
    url: str = ""


@dataclass(frozen=True)
class Parsed:
    text: str
    entities: tuple[Entity, ...] = ()

    @property
    def pings(self) -> list[str]:
        inert = [entity for entity in self.entities if entity.kind in ("code", "pre", "text_link")]
        return [entity.url for entity in self.entities if entity.url.startswith("tg://user")] + [
            found[0]
            for found in _MENTION.finditer(self.text)
            if not any(entity.start < found.end() and found.start() < entity.end for entity in inert)
        ]

    @property
    def has_link(self) -> bool:
        return any(entity.url for entity in self.entities) or bool(_URL.search(self.text))


def units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def read_text(raw: str, mode: str, *, caption: bool = False) -> Parsed:
    if len(raw.encode()) > MAX_RAW_BYTES:
        raise Rejected("text is too long")
    if not raw and not caption:
        raise Rejected("message text is empty")
    match mode.lower():
        case "":
            text, entities = raw, []
        case "html":
            text, entities = _html(raw)
        case "markdown" | "markdownv2":
            text, entities = _markdown(raw, reserved="[]()`>#+-=|{}.!" if mode.lower() == "markdownv2" else "`")
        case _:
            raise Rejected("unsupported parse_mode")
    if _BLANK.fullmatch(text) and not caption:
        raise Rejected("text must be non-empty")
    entities = sorted((entity for entity in entities if entity.end > entity.start), key=lambda entity: entity.start)
    # Blanks are trimmed from the end, and from the start as far as the first entity.
    cut = min([len(text) - len(text.lstrip(" \n")), *(entity.start for entity in entities[:1])])
    text = text[cut:].rstrip(" \n")
    if units(text) > (1024 if caption else 4096):
        raise Rejected("message caption is too long" if caption else "message is too long")
    return Parsed(text, tuple(e._replace(start=e.start - cut, end=e.end - cut) for e in entities[:MAX_ENTITIES]))


def _unescape(text: str) -> str:
    return _REFERENCE.sub(lambda m: _NAMED[m[1]] if m[1] else chr(int(m[2]) if m[2] else int(m[3], 16)), text)


def _html(raw: str) -> tuple[str, list[Entity]]:
    def fault(reason: str) -> Rejected:
        return Rejected("can't parse entities: " + reason.replace("@@", f"at byte offset {len(raw[:at].encode())}"))

    text, position = "", 0
    entities: list[Entity] = []
    opened: list[tuple[str, int, str]] = []
    for tag in _TAG.finditer(raw):
        at, name = tag.start(), tag[2].lower()
        text += _unescape(raw[position:at])
        position = tag.end()
        if not tag[1]:
            if name not in _KINDS and (tag[3] or tag[4]):
                raise fault(f'Unsupported start tag "{name}" @@')
            if not tag[4]:
                raise fault("Unclosed start tag @@")
            attributes = {m[1]: _unescape(m[2] or m[3] or m[4] or "") for m in _ATTRIBUTE.finditer(tag[3])}
            if name == "span" and attributes.get("class") != "tg-spoiler":
                raise fault('Tag "span" must have class "tg-spoiler" @@')
            opened.append((name, len(text), attributes.get("href", "")))
            continue
        if not opened:
            raise fault("Unexpected end tag @@")
        if not tag[4]:
            raise fault("Unclosed end tag @@")
        expected, start, url = opened.pop()
        if name and name != expected:
            raise fault(f'Unmatched end tag @@, expected "</{expected}>", found "</{name}>"')
        if not (expected == "code" and opened and opened[-1][:2] == ("pre", start)):
            entities.append(Entity(_KINDS[expected], start, len(text), url))
    if opened:
        raise Rejected(f"can't parse entities: Can't find end tag corresponding to start tag \"{opened[-1][0]}\"")
    return text + _unescape(raw[position:]), entities


def _markdown(raw: str, reserved: str) -> tuple[str, list[Entity]]:
    kinds = {"*": "bold", "_": "italic", "__": "underline", "~": "strikethrough", "||": "spoiler", "[": "text_link"}
    text = ""
    entities: list[Entity] = []
    opened: dict[str, int] = {}
    for token in _MARKDOWN.finditer(raw):
        kind = token.lastgroup or ""
        value = token[kind]
        if kind in ("pre", "code"):
            value = re.sub(r"\\(.)", r"\1", value)
            entities.append(Entity(kind, len(text), len(text) + len(value)))
        elif kind == "mark" and value.startswith("]") and "[" in opened:
            entities.append(Entity("text_link", opened.pop("["), len(text), value[2:-1]))
            continue
        elif kind == "mark" and value in kinds:
            if value in opened:
                entities.append(Entity(kinds[value], opened.pop(value), len(text)))
            else:
                opened[value] = len(text)
            continue
        elif kind == "quote":
            continue
        elif kind != "escaped" and value[0] in reserved:
            raise Rejected(
                f"can't parse entities: Character '{value[0]}' is reserved and must be escaped with the preceding '\\'"
            )
        text += value
    if opened:
        mark, start = opened.popitem()
        raise Rejected(f"can't parse entities: Can't find end of {kinds[mark].title()} entity at byte offset {start}")
    return text, entities
