"""Drawing a query's result. Its first column is the labels or the x axis, and each other one is a series."""

import math
import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from io import BytesIO
from typing import TYPE_CHECKING, Any

from transom.errors import Refused
from transom_workers.knowledge.tables import sql
from transom_workers.knowledge.tables.sql import Result, ResultText, spelled

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_POINTS = {"bar": 50, "line": 5000, "pie": 10, "scatter": 5000}
MOST_SERIES = 10

_COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),  # These differ to the colour-blind too.
    *("#6a51a3", "#8c6d31", "#777777", "#b5bd22"),
)
_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": "#999999",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "date.converter": "concise",
    "font.size": 11,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "text.parse_math": False,  # Or "$5 to $10" would be set as a formula.
}
_INCHES, _DOTS_PER_INCH = (9.0, 5.4), 150
_LETTERS_ACROSS = 80
_ROOM_FOR_VALUES = 2000


@dataclass(frozen=True, slots=True)
class Chart:
    png: bytes
    answer: ResultText
    key: dict[str, str]
    """The labels that no font could draw, each with what stands for it in the picture."""


@dataclass(frozen=True, slots=True)
class _Plot:
    x_name: str
    y_name: str
    x: list[Any]
    series: dict[str, list[float]]
    """A NULL is NaN, which leaves a gap."""


class _Labels:
    """Makes a text fit to draw. No letter is ever drawn as a box."""

    def __init__(self, missing: frozenset[str]) -> None:
        self._missing = missing
        self.key: dict[str, str] = {}

    def __call__(self, text: str, width: int, lines: int = 2) -> str:
        lacking = self._missing.intersection(text)
        bare = text.translate(dict.fromkeys(map(ord, lacking))).strip()
        if lacking and (any(map(str.isalnum, lacking)) or not any(map(str.isalnum, bare))):
            return self.key.setdefault(text, f"#{len(self.key) + 1}")
        if lacking:  # It can be read without its emoji.
            text = self.key.setdefault(text, bare)
        if any(unicodedata.east_asian_width(each) in "WF" for each in text):
            width = width * 3 // 5
        wrapped = textwrap.wrap(text, width)
        if len(wrapped) > lines:  # Long labels often differ only at their ends.
            wrapped[lines - 1 :] = ["…" + re.sub(r"^\S{0,12} ", "", text[1 - width :])]
        return "\n".join(wrapped)


def draw(name: str, data: bytes, query: str, kind: str, title: str = "", timezone: str = "UTC") -> Chart:
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    result = sql.run(name, data, query, timezone, MOST_POINTS[kind] * MOST_SERIES)
    plot = _plot(result, kind)
    title = " ".join(title.split()) or f"{plot.y_name or ', '.join(plot.series)} by {plot.x_name}"
    found = covering([title, plot.x_name, plot.y_name, *plot.series, *map(_name, plot.x)])
    labels = _Labels(found.missing)
    colours = matplotlib.cycler(color=_COLOURS)  # type: ignore[attr-defined]
    with matplotlib.rc_context(_STYLE | {"font.family": found.families, "axes.prop_cycle": colours}):
        figure = Figure(figsize=_INCHES, dpi=_DOTS_PER_INCH, layout=ConstrainedLayoutEngine(w_pad=0.15, h_pad=0.12))
        figure.suptitle(labels(title, 70), fontsize=14)
        marks = _KINDS[kind](figure.add_subplot(), plot, labels)
        if len(plot.series) > 1:
            figure.legend(marks, [labels(each, 22) for each in plot.series], loc="outside right center")
        figure.savefig(png := BytesIO(), format="png", metadata={"Software": None})
    return Chart(png.getvalue(), sql.written(result, query, _ROOM_FOR_VALUES), labels.key)


def _plot(result: Result, kind: str) -> _Plot:
    if not result.rows:
        raise Refused(f"The query gave no rows, so there is nothing to draw.\n{result.basis}")
    names = [_heading(each) for each in result.names]
    x, *columns = map(list, zip(*result.rows, strict=True))
    if len(columns) == 2 and any(isinstance(each, str) for each in columns[0]) and _are_numbers(columns[1]):
        plot = _pivoted(_Plot(names[0], names[2], x, {}), columns[0], _floats(columns[1]), kind)
    elif columns and all(map(_are_numbers, columns)) and len(set(names[1:])) == len(columns):
        series = dict(zip(names[1:], map(_floats, columns), strict=True))
        plot = _Plot(names[0], "" if columns[1:] else names[1], x, series)
    else:
        raise Refused(
            "Select the labels or x values, and then columns of numbers with different names; "
            f"or x, a series' name and a number. This query gave {', '.join(result.types)}.\n{result.basis}"
        )
    if len(plot.x) > MOST_POINTS[kind] or result.count > len(result.rows) or len(plot.series) > MOST_SERIES:
        raise Refused(
            f"A {kind} chart shows at most {MOST_POINTS[kind]:,} values in each of {MOST_SERIES} series, and the "
            f"query gave {result.count:,} rows in {len(plot.series):,}. Group them, or take the largest and say so."
        )
    if kind == "scatter" and not _is_scale(plot.x):
        raise Refused("A scatter chart needs numbers or dates in its first column, and no NULL there.")
    return plot


def _pivoted(plot: _Plot, names: Sequence[object], values: Sequence[float], kind: str) -> _Plot:
    """From rows of x, a series' name and a value. Only a scatter chart can have two values for one x."""
    keys = list(range(len(plot.x))) if kind == "scatter" else list(map(_name, plot.x))
    points = dict(zip(zip(keys, map(_name, names), strict=True), values, strict=True))
    if len(points) < len(values):
        raise Refused("A series has two values for one label. Group by the first two columns.")
    x = dict(zip(keys, plot.x, strict=True))
    distinct = list(dict.fromkeys(map(_name, names)))
    if len(distinct) > MOST_SERIES:
        raise Refused(f"A chart shows at most {MOST_SERIES} series, and the second column names {len(distinct):,}.")
    series = {name: [points.get((key, name), math.nan) for key in x] for name in distinct}
    return replace(plot, x=list(x.values()), series=series)


def _heading(name: str) -> str:
    """DuckDB names a column that has no alias by its SQL."""
    return re.sub(r'["_\s]+', " ", name.replace("count_star()", "count")).strip()


def _name(value: object) -> str:
    return "(empty)" if value is None else spelled(value)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _are_numbers(values: Sequence[object]) -> bool:
    return any(map(_is_number, values)) and all(each is None or _is_number(each) for each in values)


def _is_scale(values: Sequence[object]) -> bool:
    return all(map(_is_number, values)) or all(isinstance(each, date) for each in values)


def _floats(values: Sequence[Any]) -> list[float]:
    return [float(each) if each is not None and math.isfinite(each) else math.nan for each in values]


def _figure(value: float) -> str:
    """A value beside its bar or slice."""
    if math.isnan(value):
        return ""
    return (
        f"{value:,.0f}"
        if abs(value) >= 10_000 or value.is_integer()
        else f"{value:,.2f}"
        if abs(value) >= 1
        else f"{value:.3g}"
    )


def _tick(value: float, _: object) -> str:
    return f"{round(value, 12) + 0:,.12g}"


def _bar(axes: "Axes", plot: _Plot, labels: _Labels) -> list[Any]:
    """The bars lie on their sides if their labels would not fit under them."""
    names, count = list(map(_name, plot.x)), len(plot.series)
    room = _LETTERS_ACROSS * (4 if count == 1 else 3) // 4 // len(names) - 2
    is_upright = all(len(name) * (1 if name.isascii() else 1.7) <= room for name in names)
    thickness, marks = 0.8 / count, []
    for number, values in enumerate(plot.series.values()):
        places = [place - 0.4 + thickness * (number + 0.5) for place in range(len(names))]
        marks.append(bars := (axes.bar if is_upright else axes.barh)(places, values, thickness))
        figures = list(map(_figure, values))
        if max(map(len, figures)) * count <= room if is_upright else len(names) * count <= MOST_POINTS["bar"]:
            axes.bar_label(bars, figures, padding=3, fontsize=9)
    across, along = (axes.xaxis, axes.yaxis) if is_upright else (axes.yaxis, axes.xaxis)
    ticks = [labels(name, 36) for name in names]
    across.set_ticks(range(len(names)), ticks)
    across.set_label_text(labels(plot.x_name, 45))
    along.set_label_text(labels(plot.y_name, 45))
    along.set_major_formatter(_tick)
    along.grid(True)
    if not is_upright:
        inches = max(0.46 if any("\n" in tick for tick in ticks) else 0.28, min(0.2 * count, 0.6))
        axes.figure.set_figheight(max(4, 1.5 + inches * len(names)))  # type: ignore[union-attr]
        axes.set_ylim(len(names) - 0.4, -0.6)
        axes.margins(x=0.18)
        axes.locator_params(axis="x", nbins=4)
    return marks


def _line(axes: "Axes", plot: _Plot, labels: _Labels) -> list[Any]:
    x = _x_axis(axes, plot, labels)
    order = sorted(range(len(x)), key=x.__getitem__)
    marks = []
    for values in plot.series.values():
        has_dots = len(x) <= 40 or any(map(math.isnan, values))  # A value between two gaps has no line to show it.
        marks += axes.plot([x[i] for i in order], [values[i] for i in order], marker="o" * has_dots, markersize=4)
    return marks


def _scatter(axes: "Axes", plot: _Plot, labels: _Labels) -> list[Any]:
    x = _x_axis(axes, plot, labels)
    return [axes.scatter(x, values, s=30 if len(x) < 300 else 8, alpha=0.7) for values in plot.series.values()]


def _x_axis(axes: "Axes", plot: _Plot, labels: _Labels) -> list[Any]:
    """Label the axes of a line or a scatter chart, and return each row's place along the x axis."""
    axes.set(xlabel=labels(plot.x_name, 70), ylabel=labels(plot.y_name, 45))
    axes.yaxis.set_major_formatter(_tick)
    axes.grid(True)
    if not _is_scale(plot.x):
        places = range(0, len(plot.x), math.ceil(len(plot.x) / 12))
        ticks = [labels(_name(plot.x[place]), 24) for place in places]
        is_crowded = max(map(len, ticks)) * len(ticks) > _LETTERS_ACROSS * 0.7
        slant: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
        axes.set_xticks(places, ticks, **slant)
        return list(range(len(plot.x)))
    if isinstance(plot.x[0], date):
        return plot.x
    are_whole = all(isinstance(each, int) for each in plot.x)
    are_years = are_whole and all(1000 <= each <= 2200 for each in plot.x)
    axes.locator_params(axis="x", integer=are_whole, nbins=7)
    axes.xaxis.set_major_formatter("{x:.0f}" if are_years else _tick)
    return _floats(plot.x)


def _pie(axes: "Axes", plot: _Plot, labels: _Labels) -> list[Any]:
    """The names stand in a legend, where those of thin slices cannot overlap."""
    values, *others = plot.series.values()
    if others or not all(each >= 0 for each in values) or not any(values):
        raise Refused("A pie chart needs one column of numbers, with none negative or NULL. Use a bar chart.")
    axes.pie(values, startangle=90, counterclock=False, wedgeprops={"edgecolor": "white"})
    shares = (f"{_figure(each)} ({each / sum(values):.1%})" for each in values)
    entries = [f"{labels(_name(name), 36)}\n{share}" for name, share in zip(plot.x, shares, strict=True)]
    axes.figure.legend(axes.patches, entries, loc="outside right center", fontsize=10)
    lines = sum(entry.count("\n") + 1.5 for entry in entries)
    axes.figure.set_figheight(max(_INCHES[1], 1 + 0.18 * lines))  # type: ignore[union-attr]
    return []


_KINDS: dict[str, Callable[["Axes", _Plot, _Labels], list[Any]]] = {
    "bar": _bar,
    "line": _line,
    "pie": _pie,
    "scatter": _scatter,
}


_BUNDLED = "DejaVu Sans"
"""It comes with matplotlib, and has Latin, Greek, Cyrillic, Hebrew and Arabic letters."""
_STYLED = ("bold", "italic", "oblique", "light", "thin", "mono", "serif", "condensed")


@dataclass(frozen=True, slots=True)
class Fonts:
    families: list[str]
    missing: frozenset[str]
    """The characters that none of them has."""


def covering(texts: Iterable[str]) -> Fonts:
    """The system is searched anew, since matplotlib's own list lacks any font that was installed after it was made."""
    from matplotlib import font_manager
    from matplotlib.ft2font import FT2Font

    wanted = {ord(each) for text in texts for each in text if unicodedata.category(each) != "Cf"}
    wanted -= font_manager.get_font(font_manager.findfont(_BUNDLED)).get_charmap().keys()
    families = [_BUNDLED]
    for path in sorted(font_manager.findSystemFonts(), key=_plainest_first) if wanted else ():
        try:
            font = FT2Font(path)
            if found := set(filter(font.get_char_index, wanted)):
                font_manager.fontManager.addfont(path)
        except (OSError, RuntimeError):  # It is damaged, or has only pictures, as a font of coloured emoji does.
            continue
        if found:
            families.append(font.family_name)
            if not (wanted := wanted - found):
                break
    return Fonts(families, frozenset(map(chr, wanted)))


def _plainest_first(path: str) -> tuple[bool, str]:
    return any(word in path.rpartition("/")[2].lower() for word in _STYLED), path
