"""What a browser on a wide screen would not show, in a web page, a mail or a book."""

import re
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from typing import TYPE_CHECKING, Any
from zipfile import ZipFile

from transom.text import decode_text
from transom_workers.knowledge.documents.hidden.trees import Stripped, remove_all, remove_invisible
from transom_workers.knowledge.documents.packages import local_name, parsed, resolved, with_parts

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

_Properties = dict[str, str]

_PROPERTIES = frozenset({"display", "visibility", "opacity", "font-size", "height", "max-height", "overflow"})
_ZERO = re.compile(r"(?:0+\.?0*|\.0+)[a-z%]*")
_RELATIVE_SIZE = re.compile(r"[\d.]+(?:em|%)|inherit|smaller|larger|")
_OTHER_MEDIUM = re.compile(r"print|speech|max-(?:device-)?width|width\s*<|prefers-|amzn-")
_WIDEST_SPAN = 1000


def strip_page(page: "Element", linked: Callable[[str], str] = lambda _: "") -> bool:
    """Return whether any text went. `linked` gives the style sheet at an address, where it can be had."""
    styles = _computed(page, linked)
    # A script fades parts in, and shows a page that starts out hidden as a whole.
    if scripted := next(page.iter("{*}script"), None) is not None:
        styles.pop(page.find("{*}body"), None)
    gone = [element for element in page.iterdescendants("*") if _is_gone(element, styles.get(element, {}), scripted)]
    found = remove_all(list(dict.fromkeys([*_cells_of_hidden_columns(page, set(gone)), *gone])))
    found |= remove_invisible(page, lambda each: _is_invisible(styles.get(each, {})))
    return remove_invisible(page, lambda each: _has_no_size(styles.get(each, {}))) or found


def strip_epub(data: bytes) -> Stripped:
    changed = {}
    with ZipFile(BytesIO(data)) as package:
        names = set(package.namelist())
        for listing in parsed(package.read("META-INF/container.xml")).iter("{*}rootfile"):
            path = listing.get("full-path")
            for item in parsed(package.read(path)).iter("{*}item"):
                name = resolved(path, item.get("href", ""))
                if "html" not in item.get("media-type", "html") or name not in names:
                    continue

                def linked(link: str, chapter: str = name) -> str:
                    return decode_text(package.read(sheet)) if (sheet := resolved(chapter, link)) in names else ""

                if strip_page(chapter := parsed(_with_plain_entities(package.read(name))), linked):
                    changed[name] = chapter
    return Stripped(with_parts(data, changed), {"text"} if changed else set())


def _with_plain_entities(chapter: bytes) -> bytes:
    """XML knows none of HTML's names for characters, such as `&nbsp;`."""
    from html.entities import name2codepoint

    def by_number(match: re.Match[bytes]) -> bytes:
        return b"&#%d;" % code if (code := name2codepoint.get(match[1].decode())) else match[0]

    return re.sub(rb"&(\w+);", by_number, chapter)


def _is_gone(element: "Element", style: _Properties, scripted: bool) -> bool:
    flat = any(_ZERO.fullmatch(style.get(name, "")) for name in ("height", "max-height"))
    return bool(
        element.get("hidden") is not None
        or style.get("display") == "none"
        or (local_name(element) in ("col", "colgroup") and style.get("visibility") == "collapse")
        or (flat and style.get("overflow") == "hidden")
        or (not scripted and _ZERO.fullmatch(style.get("opacity", "")))
    )


def _is_invisible(style: _Properties) -> bool | None:
    return {"hidden": True, "collapse": True, "visible": False}.get(style.get("visibility", ""))


def _has_no_size(style: _Properties) -> bool | None:
    size = style.get("font-size", "")
    return True if _ZERO.fullmatch(size) else None if _RELATIVE_SIZE.fullmatch(size) else False


def _cells_of_hidden_columns(page: "Element", gone: "set[Element]") -> Iterator["Element"]:
    """Excel saves a hidden column as a hidden `<col>`, and leaves its cells unmarked."""
    for table in page.iter("{*}table"):
        columns = [each for each in table.iter("{*}col") if next(each.iterancestors("{*}table")) is table]
        hidden = [each in gone or each.getparent() in gone for each in columns for _ in range(_span(each, "span"))]
        if not any(hidden):
            continue
        taken_until: dict[int, int] = {}
        """By column, the first row that no cell from above reaches."""
        rows = (each for each in table.iter("{*}tr") if next(each.iterancestors("{*}table")) is table)
        for number, row in enumerate(rows):
            column = 0
            for cell in row.iterchildren("{*}td", "{*}th"):
                while taken_until.get(column, 0) > number:
                    column += 1
                covered = range(column, column := column + _span(cell, "colspan"))
                taken_until.update(dict.fromkeys(covered, number + _span(cell, "rowspan")))
                if covered.stop <= len(hidden) and all(hidden[covered.start : covered.stop]):
                    yield cell


def _span(element: "Element", name: str) -> int:
    given = element.get(name, "")
    return min(int(given), _WIDEST_SPAN) or 1 if given.isdecimal() else 1


def _computed(page: "Element", linked: Callable[[str], str]) -> "dict[Element, _Properties]":
    """The properties that can hide an element, as the cascade sets them. Inheritance is left to the caller."""
    import cssselect2

    matcher, has_rules = cssselect2.Matcher(), False
    for source in page.iter("{*}style", "{*}link"):
        is_sheet = local_name(source) == "style" or "stylesheet" in source.get("rel", "").lower()
        if is_sheet and _is_for_screen(source.get("media", "")):
            for selector, declarations in _rules(source.text or linked(source.get("href", ""))):
                matcher.add_selector(selector, declarations)
                has_rules = True
    declared: dict[Element, list[tuple[bool, str, str]]] = {}
    for wrapped in cssselect2.ElementWrapper.from_html_root(page).iter_subtree() if has_rules else ():
        if matches := matcher.match(wrapped):  # From the weakest rule to the strongest.
            declared[wrapped.etree_element] = [each for *_, pseudo, found in matches if not pseudo for each in found]
    for element in page.xpath("//*[@style]"):
        declared.setdefault(element, []).extend(_declarations(element.get("style")))
    return {
        element: {name: value for _, name, value in sorted(found, key=lambda each: each[0])}
        for element, found in declared.items()
    }


def _rules(css: "str | Iterable[Any]") -> Iterator[tuple[Any, list[tuple[bool, str, str]]]]:
    import cssselect2
    import tinycss2

    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if rule.type == "at-rule" and rule.lower_at_keyword in ("media", "layer", "supports") and rule.content:
            if _is_for_screen(tinycss2.serialize(rule.prelude)):
                yield from _rules(rule.content)
        elif rule.type == "qualified-rule" and (declarations := _declarations(rule.content)):
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except cssselect2.SelectorError:  # A browser, too, passes over a rule that it does not understand.
                continue
            yield from ((selector, declarations) for selector in selectors)


def _is_for_screen(media: str) -> bool:
    return any(not _OTHER_MEDIUM.search(query) for query in media.lower().split(","))


def _declarations(css: "str | Iterable[Any]") -> list[tuple[bool, str, str]]:
    """Whether each is important, with its name and its value."""
    import tinycss2

    return [
        (each.important, each.lower_name, tinycss2.serialize(each.value).strip().lower())
        for each in tinycss2.parse_blocks_contents(css, skip_comments=True)
        if each.type == "declaration" and each.lower_name in _PROPERTIES
    ]
