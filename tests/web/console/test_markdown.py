import lxml.html
import pytest

from transom.markdown import MOST_MARKS
from transom_web.console.markdown import to_html

TAGS = {"div", "p", "a", "pre", "code", "span", "table", "thead", "tbody", "tr", "th", "td", "br"}


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "![chart](https://example.org/a.png?q=secret)",
        "![x][ref]\n\n[ref]: https://example.org/a.png",
        '![" onload="x](https://example.org/"onload="x)',
        "![x](data:image/png;base64,AAAA)",
        "[x](javascript:alert(1)) [y](JaVaScRiPt&#58;alert(1)) <javascript:alert(1)>",
        "[x](/sign-in/token) [y](//example.org)",
        '```"><script>\n</code><script>\n```',
        "```html\n<script>alert(1)</script>\n```",
        "| a | b |\n|--:|:-:|\n| <b> | 2 |",
    ],
)
def test_nothing_loads_and_nothing_runs(markdown):
    for element in lxml.html.fragment_fromstring(str(to_html(markdown)), create_parent="div").iter():
        assert element.tag in TAGS
        assert set(element.attrib) <= {"class", "href", "target", "rel"}
        assert element.get("href", "https://").startswith("https://")


def test_an_image_becomes_a_link_and_code_is_coloured():
    html = lxml.html.fromstring(str(to_html("![Sales](https://example.org/a.png)\n```python\nreturn 1\n```")))
    assert html.xpath("//a[@href='https://example.org/a.png']/text()") == ["Image: Sales"]
    assert html.xpath("//span[@class='k']/text()") == ["return"]


def test_what_follows_too_much_markup_is_shown_as_text():
    html = str(to_html("*a*\n" + "![" * MOST_MARKS + "<b>*c*"))
    assert html.startswith("<p><em>a</em></p>") and html.endswith("![&lt;b&gt;*c*</pre>")


def test_a_footnote_stays_text_and_makes_no_link_of_a_citation():
    assert "<a" not in to_html("So [1].\n\n[1]: https://made.up")
