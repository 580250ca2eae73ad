"""The geometry of a column chart, in percent. It goes into SVG attributes, since the policy allows no inline style."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

_MOST_GRIDLINES = 4
_MOST_LABELS = 5
_LEAST_HEIGHT = 0.8
"""So that a little is not taken for nothing."""


@dataclass(frozen=True, slots=True)
class Column:
    left: float
    width: float
    height: float
    is_labelled: bool


@dataclass(frozen=True, slots=True)
class Gridline:
    value: float
    height: float


@dataclass(frozen=True, slots=True)
class Chart:
    columns: list[Column]
    gridlines: list[Gridline]


def column_chart(values: Sequence[float]) -> Chart:
    """The axis starts at nought, and ends at the first round figure that no value exceeds."""
    largest = max(values) or 1
    step = _round_up(largest / _MOST_GRIDLINES)
    steps = math.ceil(largest / step)
    width, label_every = 100 / len(values), math.ceil(len(values) / _MOST_LABELS)
    columns = []
    for number, value in enumerate(values):
        height = max(100 * value / (step * steps), _LEAST_HEIGHT) if value else 0
        columns.append(Column(number * width, width, height, is_labelled=number % label_every == label_every // 2))
    return Chart(columns, [Gridline(number * step, 100 * number / steps) for number in range(steps + 1)])


def _round_up(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= value)
