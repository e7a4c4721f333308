"""Figures for a paper, as SVG or PNG. They read in greyscale: shape and fill carry what colour does."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager, ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text

from ...engine.answers.ranking import Ranking
from ...engine.answers.senses import Senses
from ...engine.answers.signtest import SignTest
from ...engine.answers.trajectory import Trajectory
from ..grids import shift_senses
from ..text import fit, printable

_BLUE, _RED, _GREY = "#1f5f99", "#b2381f", "#8a8a8a"
_STYLE = {
    "font.size": 9,
    "text.parse_math": False,  # $ in a word is a dollar sign
    "svg.fonttype": "none",  # text stays text, in the reader's fonts
    "svg.hashsalt": "semdrift",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "legend.frameon": False,
}


@contextmanager
def _drawing(height: float, form: str, image: io.BytesIO) -> Iterator[Figure]:
    with mpl.rc_context(_STYLE), warnings.catch_warnings():  # pyright: ignore[reportArgumentType]
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently" if form == "svg" else "^$")
        yield (figure := Figure((7, height), layout="constrained"))
        texts = figure.findobj(Text)
        families = _families({character for text in texts for character in text.get_text()})
        for text in texts:
            text.set(text=printable(text.get_text()), fontfamily=families)
        figure.savefig(image, format=form, dpi=300 if form == "png" else 150, metadata=_NO_METADATA[form])


_NO_METADATA = {"svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]), "png": {"Software": None}}


def _families(characters: set[str]) -> list[str]:
    """matplotlib's own font, then installed ones for the scripts that it lacks."""
    families, missing = [], {ord(character) for character in characters if character.isprintable()}
    fonts = font_manager.fontManager.ttflist
    for font in sorted(fonts, key=lambda font: (font.name != "DejaVu Sans", "Sans" not in font.name, font.name)):
        if missing and font.style == "normal" and font.weight == 400 and "Last Resort" not in font.name:
            with suppress(OSError, RuntimeError):
                if covered := missing & font_manager.get_font(font.fname).get_charmap().keys():
                    families.append(font.name)
                    missing -= covered
    return [*families, "sans-serif"]


def _label_ticks(axis: Axis, labels: Sequence[str], every: int = 1, **style: Any) -> None:
    """Ticks are labelled afresh as the figure is saved, which would undo what `_drawing` does to their text."""
    axis.set_ticks(range(0, len(labels), every), [printable(label) for label in labels[::every]], **style)


def sign_test(test: SignTest, form: str) -> bytes:
    shifts = [shift for shift in test.shifts if shift.delta is not None]
    shifts.sort(key=lambda shift: (not shift.role, shift.delta))
    with _drawing(1.1 + 0.23 * len(shifts), form, image := io.BytesIO()) as figure:
        axes = figure.subplots()
        for place, shift in enumerate(shifts):
            colour = "white" if shift.role else _BLUE if shift.hit else _RED
            axes.barh(
                place, shift.delta or 0, 0.7, xerr=shift.delta_spread, color=colour, edgecolor="0.2", linewidth=0.5
            )
        labels = [f"{s.word}{f' ({s.role})' if s.role else ''}: {fit(shift_senses(s), 46).rstrip()}" for s in shifts]
        _label_ticks(axes.yaxis, labels)
        axes.axvline(0, color="0.2", linewidth=0.8)
        axes.margins(y=0.02)
        axes.set_xlabel("Δ towards the new sense" + (" (± SD over runs)" if test.runs > 1 else ""))
        figure.suptitle(test.summary, fontsize=9)
    return image.getvalue()


def drift_and_noise(ranking: Ranking, form: str) -> bytes:
    points = ranking.points()
    with _drawing(4, form, image := io.BytesIO()) as figure:
        axes, order = figure.subplots(), np.argsort(points.counts)
        if np.isfinite(points.band).any():
            axes.fill_between(points.counts[order], 0, points.band[order], color="0.9", label="noise and general drift")
            axes.plot(
                points.counts[order], points.general[order], "--", color="0.25", linewidth=1, label="a typical word"
            )
        for chosen, colour, marker, label in (
            (~points.moved, _GREY, ".", "other words"),
            (points.moved, _RED, "^", ranking.terms.moved),
        ):
            if chosen.any():
                x, y = points.counts[chosen], points.drift[chosen]
                axes.scatter(
                    x, y, 10, colour, marker=marker, alpha=0.6, linewidths=0, label=label, rasterized=len(x) > 3000
                )
        taken: list[tuple[float, float]] = []
        for change, x, y in zip(ranking.top(15), points.counts, points.drift, strict=False):
            if all(abs(np.log(x / a)) > 0.7 or abs(y - b) > 0.035 * points.drift.max() for a, b in taken):
                axes.annotate(change.word, (x, y), (3, 1), textcoords="offset points", fontsize=8)
                taken.append((x, y))
        axes.set(xscale="log", xlabel="uses in the era with fewer", ylabel="drift", ylim=(0, None))
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.xaxis.set_minor_formatter(ticker.NullFormatter())
        axes.set_title("Drift against frequency, " + ranking.terms.link.join(ranking.eras))
        if len(points.counts):
            axes.legend(loc="upper right")
    return image.getvalue()


def senses(found: Senses, form: str) -> bytes:
    """A panel for each sense, so that no band covers another."""
    with _drawing(0.9 + 0.95 * len(found.senses), form, image := io.BytesIO()) as figure:
        panels = figure.subplots(len(found.senses), sharex=True, squeeze=False)[:, 0]
        for axes, sense in zip(panels, found.senses, strict=True):
            if sense.over_years:
                years, share, low, high = np.array(sense.over_years, float).T
                axes.fill_between(years, low, high, color=_BLUE, alpha=0.2, linewidth=0, label="95% interval")
                axes.plot(years, share, color=_BLUE, label="share of the word's uses")
                _mark_turn(axes, found)
            else:
                share, (low, high) = (
                    np.array(list(sense.shares.values()), float),
                    np.array(list(sense.intervals.values()), float).T,
                )
                errors = np.maximum([share - low, high - share], 0)
                axes.bar(range(len(share)), share, 0.6, yerr=errors, color=_BLUE, label="share, with its 95% interval")
                every = len(share) // 8 + 1
                axes.set_xticks(range(0, len(share), every), list(map(printable, sense.shares))[::every])
            called = sense.name or f"{sense.label} (proposed)"
            axes.set_title(f"{sense.id}. {called}: {sense.trend}, {sense.uses:,} uses", fontsize=9)
            axes.set(ylim=(0, 1), yticks=[0, 0.5, 1], yticklabels=["0", "50%", "100%"])
        figure.suptitle(f"Senses of “{found.word}”", fontsize=10)
        figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, fontsize=8)
    return image.getvalue()


def _mark_turn(axes: Axes, found: Senses) -> None:
    turn = found.turn
    if turn and turn.is_clear and turn.when.year and turn.when.earliest and turn.when.latest:
        axes.axvspan(turn.when.earliest, turn.when.latest, color="0.92", zorder=0, label="the turn's interval")
        axes.axvline(turn.when.year, color=_RED, linestyle="--", linewidth=0.8, label=f"turn, {turn.when.best}")


def trajectory(course: Trajectory, form: str) -> bytes:
    with _drawing(6, form, image := io.BytesIO()) as figure:
        panels = figure.subplot_mosaic("ab;cc", height_ratios=[1, 1.4])
        rates, steps, chart = panels["a"], panels["b"], panels["c"]
        eras, every = list(course.per_million), len(course.per_million) // 8 + 1
        if len(course.by_year) > 1:
            rates.plot(
                list(course.by_year), list(course.by_year.values()), ".-", color=_BLUE, linewidth=0.7, markersize=2
            )
        else:
            rates.bar(range(len(eras)), [rate or 0 for rate in course.per_million.values()], color=_BLUE)
            _label_ticks(rates.xaxis, eras, every, rotation=30, ha="right")
        rates.set(title=f"{course.word}: frequency", ylabel="per million", ylim=(0, None))

        places = np.arange(1, len(eras))
        drifts, bands = np.array([(step.drift, step.band) for step in course.steps], float).T
        colours = [_RED if step is course.largest_step else _GREY for step in course.steps]
        steps.bar(places, drifts, 0.6, color=colours, label="step")
        if np.isfinite(bands).any():
            steps.hlines(bands, places - 0.4, places + 0.4, "0.1", label="band")
        steps.plot(
            np.array(list(course.from_first.values()), float), "o-", color=_BLUE, markersize=3, label="from first"
        )
        _label_ticks(steps.xaxis, eras, every, rotation=30, ha="right")
        steps.set(title="Drift")
        steps.legend(fontsize=7)

        chart.plot([point.x for point in course.path], [point.y for point in course.path], "o-", color=_RED)
        chart.plot([point.x for point in course.around], [point.y for point in course.around], ".", color=_GREY)
        _label_apart(chart, course)
        chart.set(title="Its path among its neighbours (first two principal components)", xticks=[], yticks=[])
    return image.getvalue()


def _label_apart(chart: Axes, course: Trajectory) -> None:
    """A label that would cover another moves down, and keeps a thread to its point."""
    chart.margins(0.15, 0.2)
    width, height = np.ptp(chart.get_xlim()), np.ptp(chart.get_ylim())
    taken: list[tuple[float, float]] = []
    for point in (*course.path[:: len(course.path) // 10 + 1], *course.around):
        x, y = point.x + width / 70, point.y
        while any(abs(x - a) < width / 9 and abs(y - b) < height / 20 for a, b in taken):
            y -= height / 60
        taken.append((x, y))
        thread = {"arrowstyle": "-", "color": "0.8", "linewidth": 0.5, "relpos": (0, 0.5)}
        colour = _RED if point in course.path else "0.2"
        chart.annotate(
            point.label,
            (point.x, point.y),
            (x, y),
            color=colour,
            fontsize=8,
            va="center",
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.5, "alpha": 0.8},
            arrowprops=thread,
        )
