"""Words in order of change, and the words that arrive and vanish."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...errors import UsageError, suggestion
from ..corpus.tokens.spelling import search_key
from ..measures.noise import MOVED, NOISE, VERDICTS
from ..stages.shelf import Tables
from .change import Change, change_of, few_units_note
from .plain import Row, plain
from .search import lookup

MEASURES = ("excess", "drift", "second_order")
LISTS = ("ranked", "watch", "arrived", "vanished")


@dataclass(frozen=True)
class RankingOptions:
    start: int
    end: int
    by: str = "excess"
    least: bool = False
    show: str = "ranked"
    containing: str = ""
    min_count: int = 0  # in both eras; for arrivals and departures, in the era that has them
    verdict: str = ""


class Points(NamedTuple):
    """For a plot of drift against frequency."""

    counts: np.ndarray  # the smaller of each word's two
    drift: np.ndarray
    floor: np.ndarray
    band: np.ndarray
    moved: np.ndarray


@dataclass(frozen=True)
class Ranking:
    """Rows are made as they are asked for, so a long ranking costs no more than a short one."""

    options: RankingOptions  # with the measure that was really used
    covered: int
    too_rare: int
    verdicts: dict[str, int]
    notes: list[str]
    ids: np.ndarray
    _tables: Tables
    _unknown: Sequence[str] = ()  # watched words that the study lacks; they come last

    @property
    def eras(self) -> tuple[str, str]:
        return self._tables.names[self.options.start], self._tables.names[self.options.end]

    def __len__(self) -> int:
        return len(self.ids) + len(self._unknown)

    def __getitem__(self, place: int) -> Change:
        if place >= len(self.ids):
            return Change(self._unknown[place - len(self.ids)], *self.eras, reason="not in this study")
        return change_of(self._tables, int(self.ids[place]), self.options.start, self.options.end)

    def top(self, count: int = 0) -> Iterator[Change]:
        return (self[place] for place in range(min(count or len(self), len(self))))

    def rows(self, count: int = 0) -> list[Row]:
        return [plain(change) for change in self.top(count)]

    @property
    def largest_drift(self) -> float:
        """Of all ranked words, or of their noise bands if that is more: a scale for drawing them."""
        table = self._tables.pair(self.options.start, self.options.end)["table"][:]
        return float(np.fmax(table["drift"], table["noise_band"]).max(initial=1e-6))

    def points(self) -> Points:
        """Of a ranking of ranked words, in its order."""
        pair = self._tables.pair(self.options.start, self.options.end)
        table = pair["table"][:][np.searchsorted(pair["words"][:], self.ids)]
        counts = self._tables.vocabulary.counts[:][self.ids][:, [self.options.start, self.options.end]].min(axis=1)
        return Points(counts, table["drift"], table["noise_floor"], table["noise_band"], table["verdict"] == MOVED)

    def as_data(self, count: int = 0) -> Row:
        about = {"by": self.options.by, "covered": self.covered, "too_rare": self.too_rare, "verdicts": self.verdicts}
        return {"from": self.eras[0], "to": self.eras[1], **about, "notes": self.notes, "words": self.rows(count)}

    @property
    def title(self) -> str:
        options, span = self.options, " → ".join(self.eras)
        if options.show in ("arrived", "vanished"):
            return f"Words that {options.show}, {span}"
        what = "Watch list" if options.show == "watch" else "Least moved" if options.least else "Most moved"
        return f"{what} by {options.by.replace('_', '-')}, {span}"

    @property
    def summary(self) -> str:
        verdicts = ", ".join(f"{count:,} {name}" for name, count in self.verdicts.items() if count)
        return f"{self.covered:,} words ranked{f' ({verdicts})' if verdicts else ''}; {self.too_rare:,} too rare"


def rank(tables: Tables, options: RankingOptions, watch: Sequence[str]) -> Ranking:
    for value, choices in ((options.by, MEASURES), (options.show, LISTS), (options.verdict or "moved", VERDICTS)):
        if value not in choices:
            raise UsageError(f"A ranking has no '{value}'; {suggestion(value, choices)}")
    if options.by == "excess" and (options.least or not tables.keys["controls"]):
        options = replace(options, by="drift")
    pair = tables.pair(options.start, options.end)
    words, table = pair["words"][:], pair["table"][:]
    scores = table["drift"] - table["noise_floor"] if options.by == "excess" else table[options.by]
    if options.by == "excess":
        scores = scores - 4.0 * (table["verdict"] == NOISE)  # drift spans 0 to 2, so these fall below all others
    kept = (
        np.flatnonzero(table["verdict"] == VERDICTS.index(options.verdict))
        if options.verdict
        else np.arange(len(words))
    )
    ids, unknown = words[kept[np.argsort(scores[kept] if options.least else -scores[kept])]], []

    counts = tables.vocabulary.counts[:]
    before, after = counts[:, options.start], counts[:, options.end]
    if options.show == "watch":
        found = {word: lookup(tables, word) for word in watch}
        watched = [number for number in dict.fromkeys(found.values()) if number is not None]
        ids = ids[np.isin(ids, watched)]
        if not options.verdict:
            ids = np.array([*ids, *(number for number in watched if number not in ids)], np.int32)
            unknown = [word for word, number in found.items() if number is None and options.containing in word]
    elif options.show != "ranked":
        absent, before = (before, after) if options.show == "arrived" else (after, before)
        after, needed = before, max(tables.recipe.rank_min_count, tables.recipe.min_count)
        ids = np.flatnonzero(tables.vocabulary.lexical & (absent < tables.recipe.min_count) & (before >= needed))
        ids = ids[np.argsort(-before[ids].astype(np.int64), kind="stable")]
    if options.min_count:
        ids = ids[np.minimum(before[ids], after[ids]) >= options.min_count]
    if options.containing:
        ids = ids[tables.vocabulary.keys.holding(search_key(options.containing))[ids]]

    untested = pair.info["untested"]
    notes = [f"No word is tested: {untested}." if untested else "", few_units_note(tables, options.start, options.end)]
    tally = dict(zip(VERDICTS, np.bincount(table["verdict"], minlength=len(VERDICTS)).tolist(), strict=True))
    return Ranking(options, len(words), pair.info["too_rare"], tally, list(filter(None, notes)), ids, tables, unknown)
