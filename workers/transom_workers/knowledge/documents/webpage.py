"""A web page's main text, as Markdown."""

from copy import deepcopy
from typing import TYPE_CHECKING

from transom.text import decode_text
from transom_workers.knowledge.documents.hidden.html import strip_page
from transom_workers.knowledge.documents.records import Document, RawFile, Section, Unreadable, hidden_parts

if TYPE_CHECKING:
    from lxml.html import HtmlElement

_UNSEEN = "//title | //script | //style | //template | //svg | //select | //button"
_SURROUNDINGS = """.//nav | .//dialog | (.//header | .//footer | .//aside)[not(ancestor::main or ancestor::article)]
    | .//*[@role='navigation' or @role='banner' or @role='contentinfo' or @role='search' or @role='dialog']
    | .//div[@id='nav' or @id='navigation' or @id='menu' or @id='sidebar' or @id='footer']"""


def read(file: RawFile) -> Document:
    from html2text import HTML2Text
    from lxml import etree, html

    parser = html.HTMLParser(encoding="utf-8", huge_tree=True)
    page = etree.fromstring(_decoded(file.data, file.content_type).encode() or b" ", parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):  # The parser gave up there.
        raise Unreadable("a web page that is too deeply nested. Save it as PDF.")
    if page is None:
        return Document((Section(""),))
    converter = HTML2Text(baseurl=file.url, bodywidth=0)
    converter.ignore_images = converter.unicode_snob = converter.backquote_code_style = True
    title = (page.findtext("head/title") or "").strip()
    # Nearly every site hides a menu, which is not worth a remark.
    whole = _main_part(deepcopy(page)).text_content()
    found = strip_page(page)
    main = _main_part(page)
    hidden = ["text"] if found and main.text_content().split() != whole.split() else []
    # A paragraph in a cell, as word processors write them, would break the table's row apart.
    for block in main.xpath(".//td/p | .//th/p | .//td/div | .//th/div"):
        block.tag = "span"
        block.tail = f" {block.tail or ''}"
    text = converter.handle(html.tostring(main, encoding="unicode", with_tail=False))
    return Document((Section(text.strip()),), title, left_out=hidden_parts(hidden))


def _decoded(data: bytes, content_type: str) -> str:
    """By the charset that the server or the page declares, as a browser would."""
    from w3lib import encoding

    if encoding.http_content_type_encoding(content_type) or encoding.html_body_declared_encoding(data):
        return encoding.html_to_unicode(content_type, data)[1]
    return decode_text(data)


def _main_part(page: "HtmlElement") -> "HtmlElement":
    """Only what the page itself marks as its surroundings goes: a guess could lose a table or a warning."""
    for element in page.xpath(_UNSEEN):
        if element is not page:
            element.drop_tree()
    for head in page.xpath("head"):  # With no <body> tag, the parser leaves content in there.
        head.drop_tag()
    marked = page.xpath("//main | //*[@role='main']")
    main = marked[0] if marked and marked[0].text_content().strip() else page
    for element in main.xpath(_SURROUNDINGS):
        if not element.xpath(".//h1"):
            element.drop_tree()
    return main
