from io import BytesIO

import pytest
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from transom.errors import Refused
from transom_workers.knowledge.tables import charts

pytestmark = pytest.mark.filterwarnings("error")  # matplotlib warns of a missing letter, and of a layout that failed.

LONG = "Department of Regional Operations and Customer Success and Much Else in the North Wing"
TABLE = f"team,year,spend\n{LONG},2025,10\n{LONG},2026,30\nМосква $5 to $9,2025,25.5\nالقاهرة,2026,4\n".encode()


@pytest.fixture
def drawn(monkeypatch):
    """The figures that were saved."""
    figures, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda self, *to, **how: (figures.append(self), save(self, *to, **how)))
    return figures


@pytest.mark.parametrize(
    ("kind", "query"),
    [
        ("bar", "SELECT team, sum(spend) AS spend FROM data GROUP BY 1"),
        ("pie", "SELECT team, sum(spend) AS spend FROM data GROUP BY 1"),
        ("line", "SELECT year, team, spend FROM data"),
        ("scatter", "SELECT year, team, spend FROM data"),
    ],
)
def test_a_chart_has_its_labels_inside_the_picture(kind, query, drawn):
    chart = charts.draw("a.csv", TABLE, query, kind, "Spend")
    (figure,) = drawn
    texts = {each.get_text() for each in figure.findobj(Text)}
    assert all(any(part in text for text in texts) for part in ("Spend", "North Wing", "$5 to $9", "القاهرة"))
    assert Image.open(BytesIO(chart.png)).width == 1350 and not chart.key
    assert all(figure.bbox_inches.contains(*corner) for corner in figure.get_tightbbox().corners())


def test_each_bar_has_the_value_of_its_series_and_label(drawn):
    charts.draw("a.csv", TABLE, "SELECT year, team, spend FROM data WHERE team <> 'القاهرة'", "bar")
    heights = [[str(each) for each in bars.datavalues] for bars in drawn[0].axes[0].containers]
    assert heights == [["10.0", "30.0"], ["25.5", "nan"]]


def test_letters_that_no_font_has_are_never_drawn_as_boxes(monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    chart = charts.draw("a.csv", "city,n\n東京,1\nPizza 🍕,5\nRome,3".encode(), "FROM data", "bar")
    assert chart.key == {"東京": "#1", "Pizza 🍕": "Pizza"}


@pytest.mark.parametrize(
    ("kind", "query", "cause"),
    [
        ("bar", "SELECT team FROM data", "columns of numbers"),
        ("bar", "FROM data WHERE false", "no rows"),
        ("bar", "SELECT range, 1 FROM range(51)", "at most 50"),
        ("line", "SELECT 1, team, spend FROM data", "two values for one label"),
        ("pie", "SELECT team, -spend FROM data", "none negative"),
        ("scatter", "SELECT team, spend FROM data", "numbers or dates"),
    ],
)
def test_what_cannot_be_drawn_truly_is_refused(kind, query, cause):
    with pytest.raises(Refused, match=cause):
        charts.draw("a.csv", TABLE, query, kind)
