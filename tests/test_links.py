"""Links between the pages of the manual, as GitHub resolves them."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
MARKDOWN = MarkdownIt("commonmark").enable("table")


def blocks(page):
    return MARKDOWN.parse(page.read_text(encoding="utf-8"))


def links(page):
    for block in blocks(page):
        for token in (block, *(block.children or ())):
            if token.type in ("html_block", "html_inline"):
                yield from re.findall(r'(?:href|src)="([^"]+)"', token.content)
            elif target := token.attrGet("href") or token.attrGet("src"):
                yield target


def anchors(page):
    """A heading in lower case, without its punctuation, and numbered from its second use on."""
    uses = Counter()
    for opening, heading in pairwise(blocks(page)):
        if opening.type == "heading_open":
            text = "".join(token.content for token in heading.children)
            anchor = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")
            yield f"{anchor}-{uses[anchor]}" if uses[anchor] else anchor
            uses[anchor] += 1


def is_broken(page, link):
    url = urlsplit(link)
    if url.scheme:
        return False
    target = page.parent / unquote(url.path) if url.path else page
    if not target.exists():
        return True
    return bool(url.fragment) and unquote(url.fragment) not in anchors(target)


def broken_links(page):
    return [link for link in links(page) if is_broken(page, link)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_and_anchor_resolves(page):
    assert broken_links(page) == []


def test_a_missing_page_heading_or_picture_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `/why` command\n\n```sh\n# comment\n```\n\n"
        "[a](#the-why-command) [b](page.md) [c](https://example.com/#elsewhere) `[d](code.md)`\n\n"
        '[e](gone.md) [f](page.md#comment) ![g](gone.png)\n\n<img src="lost.png">\n'
    )
    assert broken_links(page) == ["gone.md", "page.md#comment", "gone.png", "lost.png"]
