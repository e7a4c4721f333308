"""Curves in braille, drawn by plotext."""

import re
from collections.abc import Mapping, Sequence
from importlib import import_module
from itertools import product
from types import ModuleType
from typing import NamedTuple

from ....engine.answers.trajectory import Point, Trajectory
from ...text import cells, fit
from .lines import Line

_NUDGES = list(product((0, 1, -1, 2, -2), (0, 2, -2, 6)))  # lines down and cells right, to try for a crowded label


class _Label(NamedTuple):
    start: int
    text: str
    role: str

    @property
    def end(self) -> int:
        return self.start + cells(self.text)


def load_library() -> ModuleType:
    """It would slow the start."""
    return import_module("plotext")


def _blank_plot(width: int, height: int) -> ModuleType:
    """The module is its own figure: only there can the size be freed from what plotext takes for the terminal's."""
    plot = load_library()
    plot.clear_figure()
    plot.limit_size(False, False)
    plot.plot_size(width, height)
    plot.theme("clear")
    plot.frame(False)
    return plot


def _drawn(plot: ModuleType) -> list[str]:
    return re.sub(r"\x1b\[[\d;]*m", "", plot.build()).replace("\u2800", " ").splitlines()


def frequency_plot(rates: Mapping[int, float | None], width: int, height: int) -> list[Line]:
    times = list(rates)
    values = [rate or 0 for rate in rates.values()]
    top = max(values) or 1
    ticks = sorted({round(times[0] + (times[-1] - times[0]) * third / 3) for third in range(4)})
    plot = _blank_plot(width, height)
    plot.plot(times, values, marker="braille")
    plot.ylim(0, top)
    plot.yticks([0, top], ["0 ", f"{top:,.0f} "])
    plot.xticks(ticks, [str(tick) for tick in ticks])
    return [[(" " + line, "accent" if row < height - 1 else "faint")] for row, line in enumerate(_drawn(plot))]


def path_map(course: Trajectory, eras: Sequence[str], width: int, height: int) -> list[Line]:
    """The library draws the path. The labels are set here, since it takes every character to be one cell wide."""
    points = course.path + course.around
    if not points:
        return []
    left, bottom = min(point.x for point in points), min(point.y for point in points)
    across = max(point.x for point in points) - left or 1
    up = max(point.y for point in points) - bottom or 1

    def column(point: Point) -> int:
        return round(3 + (point.x - left) / across * (width - 9))

    def level(point: Point) -> int:
        return round((point.y - bottom) / up * (height - 1))

    plot = _blank_plot(width, height)
    plot.plot([column(point) for point in course.path], [level(point) for point in course.path], marker="braille")
    plot.xlim(0, width - 1)
    plot.ylim(0, height - 1)
    plot.xticks([])
    plot.yticks([])
    background = [line.ljust(width) for line in _drawn(plot)]
    labels: list[list[_Label]] = [[] for _ in background]
    for point in points:
        if point in course.path:
            text, role = str(eras.index(point.label) + 1), "title"
        else:
            text, role = fit(point.label, 14).rstrip(), ""
        centred = _Label(column(point) - cells(text) // 2, text, role)
        _set_label(labels, centred, row=height - 1 - level(point), width=width)
    return [_overlaid(line, sorted(own)) for line, own in zip(background, labels, strict=True)]


def _set_label(rows: list[list[_Label]], wanted: _Label, *, row: int, width: int) -> None:
    """At the nearest place where it touches no other, or not at all."""
    for down, right in _NUDGES:
        if not 0 <= row + down < len(rows):
            continue
        others = rows[row + down]
        label = wanted._replace(start=max(0, min(wanted.start + right, width - cells(wanted.text))))
        if all(label.start > other.end or label.end < other.start for other in others):
            others.append(label)
            return


def _overlaid(background: str, labels: list[_Label]) -> Line:
    line: Line = []
    reached = 0
    for label in labels:
        line += [(background[reached : label.start], "accent"), (label.text, label.role)]
        reached = label.end
    return [*line, (background[reached:], "accent")]
