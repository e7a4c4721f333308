"""A word's frequency and drift through the eras, and a map of its path among its neighbours."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType

from ...engine.answers.plain import Row
from ...engine.answers.trajectory import Point, Trajectory
from ...engine.study.study import Study
from ...engine.wording import shown
from ..text import cells, fit
from .frame import Ask
from .lines import VERDICT_ROLES, EraWindow, Line, abreast, drift_bar, short
from .pane import Pane
from .sheet import Steerable

if TYPE_CHECKING:
    from textual_plotext import Plot


class TrajectoryPane(Pane, Steerable):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "compare", "Similarity to…", tooltip="Show the word's similarity to another in each era"),
    ]

    def __init__(self, study: Study) -> None:
        super().__init__(study, "trajectory")
        self._other, self._era, self._window = "", len(study.eras) - 1, EraWindow()

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.place.word:
            return [self.rule("Trajectory", "", width)]
        course = self.study.answers.trajectory(self.place.word)
        eras = self._window.visible(len(self.study.eras), max(2, height // 2 - 2), self._era)
        aside = f"{len(eras)} of {len(self.study.eras)} eras ↑↓" if len(eras) < len(self.study.eras) else ""
        lines = [self.rule(f"Trajectory: {course.word}", aside, width), *self._table(course, eras, width), []]
        room, half = height - len(lines) - 1, width // 2
        if room < 4 or half < 16:
            return lines
        by_year = len(course.by_year) > 1
        frequency = [
            [(f" Uses per million, by {'year' if by_year else 'era'}", "strong")],
            *_frequency(course, half - 2, room),
        ]
        chart = [[(" Its path (1 → last) among neighbours", "strong")], *_map(course, self.study.eras, half - 1, room)]
        return lines + abreast([frequency, chart] if self.study.answers.has_counts else [chart], half)

    def _table(self, course: Trajectory, eras: list[int], width: int) -> list[Line]:
        alike = self.study.similarity(course.word, self._other) if self._other else {}
        names = min(16, max(map(cells, self.study.eras)))
        bar = max(0, min(24, width - names - 54 - 10 * bool(alike)))
        scale = max(1, *(step.drift or 0 for step in course.steps))
        other = fit(f"~{self._other}", 10, right=True) if alike else ""
        lines = [[(f"    {'era':<{names}} per million{other} from first  step", "faint")]]
        for era in eras:
            name, step = self.study.eras[era], course.steps[era - 1] if era else None
            figures = f"{shown(course.per_million[name], ',.0f'):>12}" + (f"{short(alike[name]):>10}" if alike else "")
            line = [(f"{era + 1:>3} {fit(name, names)}{figures}{short(course.from_first[name]):>11}", "")]
            if lack := self.view.eras[era].lack:
                line.append((f"  {lack}", "faint"))
            elif step and step.drift is not None:
                line += [(f"  {short(step.drift)} ", ""), *drift_bar(step, bar, scale)]
                line.append((f" {step.verdict or 'unranked':<8}", VERDICT_ROLES[step.verdict or "untested"]))
                line.append((" ◀ largest" * (step is course.largest_step and len(course.steps) > 1), "accent"))
            lines.append(line)
        return lines

    def action_move(self, rows: int) -> None:
        showing = self._window.visible(len(self.study.eras), max(2, self.size.height // 2 - 2), self._era)
        self._era = max(1, min(showing[-1 if rows > 0 else 1] + rows, len(self.study.eras) - 1))
        self.redraw()

    def action_compare(self) -> None:
        def choose(word: str) -> None:
            self._other = word and self.study.answers.word(word).word
            self.redraw()

        self.tell(Ask("Similarity to which word", choose, self._other))

    def rows(self) -> list[Row]:
        return self.study.answers.trajectory(self.place.word).rows() if self.place.word else []


def _plot(width: int, height: int) -> "Plot":
    from textual_plotext import Plot

    plot = Plot()
    plot.plot_size(width, height)
    plot._set_size(width, height)  # as the library's own widget does, or it takes the size of the terminal at import
    plot.theme("clear")
    plot.frame(False)
    return plot


def _built(plot: "Plot") -> list[str]:
    return re.sub(r"\x1b\[[\d;]*m", "", plot.build()).replace("\u2800", " ").splitlines()


def _frequency(course: Trajectory, width: int, height: int) -> list[Line]:
    rates = course.by_year if len(course.by_year) > 1 else dict(enumerate(course.per_million.values(), 1))
    times, values = list(rates), [rate or 0 for rate in rates.values()]
    plot, top = _plot(width, height), max(values) or 1
    plot.plot(times, values, marker="braille")
    plot.ylim(0, top)
    plot.yticks([0, top], ["0 ", f"{top:,.0f} "])
    ticks: list[float] = sorted({round(times[0] + (times[-1] - times[0]) * part / 3) for part in range(4)})
    plot.xticks(ticks, [str(tick) for tick in ticks])
    return [[(" " + line, "accent" if row < height - 1 else "faint")] for row, line in enumerate(_built(plot))]


def _map(course: Trajectory, eras: Sequence[str], width: int, height: int) -> list[Line]:
    """The library draws the path. The labels are set here, since it takes every character to be one cell wide."""
    points = course.path + course.around
    if not points:
        return []
    left, bottom = min(point.x for point in points), min(point.y for point in points)
    across, up = (max(point.x for point in points) - left or 1), (max(point.y for point in points) - bottom or 1)

    def cell(point: Point) -> tuple[int, int]:
        return round(3 + (point.x - left) / across * (width - 9)), round((point.y - bottom) / up * (height - 1))

    plot = _plot(width, height)
    plot.plot(*map(list, zip(*map(cell, course.path), strict=True)), marker="braille")
    plot.xlim(0, width - 1)
    plot.ylim(0, height - 1)
    plot.xticks([])
    plot.yticks([])
    background = [line.ljust(width) for line in _built(plot)]
    labels: list[list[tuple[int, str, str]]] = [[] for _ in background]
    for point in points:
        is_era = point in course.path
        text = str(eras.index(point.label) + 1) if is_era else fit(point.label, 14).rstrip()
        x, y = cell(point)
        size, row = cells(text), height - 1 - y
        for own, start in (
            (row + down, x - size // 2 + aside) for down in (0, 1, -1, 2, -2) for aside in (0, 2, -2, 6)
        ):
            start = max(0, min(start, width - size))
            if 0 <= own < len(labels) and all(start > a + cells(t) or start + size < a for a, t, _ in labels[own]):
                labels[own].append((start, text, "title" if is_era else ""))
                break
    return [_overlaid(line, sorted(own)) for line, own in zip(background, labels, strict=True)]


def _overlaid(background: str, labels: list[tuple[int, str, str]]) -> Line:
    line, at = [], 0
    for start, text, role in labels:
        line += [(background[at:start], "accent"), (text, role)]
        at = start + cells(text)
    return [*line, (background[at:], "accent")]
