"""Words in order of change, and the words that arrive and vanish."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...cache.errors import UsageError, suggestion
from ..corpus.spelling import search_key
from ..measures.noise import MOVED, NOISE, VERDICTS
from ..tables.stored import Tables
from .change import Change, change_of, few_units_note
from .plain import Row, plain
from .search import lookup

MEASURES = ("excess", "drift", "second_order")
LISTS = ("ranked", "watch", "arrived", "vanished")


@dataclass(frozen=True)
class Query:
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

    query: Query  # with the measure that was really used
    covered: int
    too_rare: int
    verdicts: dict[str, int]
    notes: list[str]
    ids: np.ndarray
    _tables: Tables
    _unknown: Sequence[str] = ()  # watched words that the study lacks; they come last

    @property
    def eras(self) -> tuple[str, str]:
        return self._tables.names[self.query.start], self._tables.names[self.query.end]

    def __len__(self) -> int:
        return len(self.ids) + len(self._unknown)

    def __getitem__(self, place: int) -> Change:
        if place >= len(self.ids):
            return Change(self._unknown[place - len(self.ids)], *self.eras, reason="not in this study")
        return change_of(self._tables, int(self.ids[place]), self.query.start, self.query.end)

    def top(self, count: int = 0) -> Iterator[Change]:
        return (self[place] for place in range(min(count or len(self), len(self))))

    def rows(self, count: int = 0) -> list[Row]:
        return [plain(change) for change in self.top(count)]

    @property
    def largest_drift(self) -> float:
        """Of all ranked words, or of their noise bands if that is more: a scale for drawing them."""
        table = self._tables.pair(self.query.start, self.query.end)["table"][:]
        return float(np.fmax(table["drift"], table["noise_band"]).max(initial=1e-6))

    def points(self) -> Points:
        """Of a ranking of ranked words, in its order."""
        pair = self._tables.pair(self.query.start, self.query.end)
        table = pair["table"][:][np.searchsorted(pair["words"][:], self.ids)]
        counts = self._tables.vocabulary.counts[:][self.ids][:, [self.query.start, self.query.end]].min(axis=1)
        return Points(counts, table["drift"], table["noise_floor"], table["noise_band"], table["verdict"] == MOVED)

    def as_data(self, count: int = 0) -> Row:
        about = {"by": self.query.by, "covered": self.covered, "too_rare": self.too_rare, "verdicts": self.verdicts}
        return {"from": self.eras[0], "to": self.eras[1], **about, "notes": self.notes, "words": self.rows(count)}

    @property
    def title(self) -> str:
        query, span = self.query, " → ".join(self.eras)
        if query.show in ("arrived", "vanished"):
            return f"Words that {query.show}, {span}"
        what = "Watch list" if query.show == "watch" else "Least moved" if query.least else "Most moved"
        return f"{what} by {query.by.replace('_', '-')}, {span}"

    @property
    def summary(self) -> str:
        verdicts = ", ".join(f"{count:,} {name}" for name, count in self.verdicts.items() if count)
        return f"{self.covered:,} words ranked{f' ({verdicts})' if verdicts else ''}; {self.too_rare:,} too rare"


def rank(tables: Tables, query: Query, watch: Sequence[str]) -> Ranking:
    for value, choices in ((query.by, MEASURES), (query.show, LISTS), (query.verdict or "moved", VERDICTS)):
        if value not in choices:
            raise UsageError(f"A ranking has no '{value}'; {suggestion(value, choices)}")
    if query.by == "excess" and (query.least or not tables.keys["controls"]):
        query = replace(query, by="drift")
    pair = tables.pair(query.start, query.end)
    words, table = pair["words"][:], pair["table"][:]
    scores = table["drift"] - table["noise_floor"] if query.by == "excess" else table[query.by]
    if query.by == "excess":
        scores = scores - 4.0 * (table["verdict"] == NOISE)  # drift spans 0 to 2, so these fall below all others
    kept = np.flatnonzero(table["verdict"] == VERDICTS.index(query.verdict)) if query.verdict else np.arange(len(words))
    ids, unknown = words[kept[np.argsort(scores[kept] if query.least else -scores[kept])]], []

    counts = tables.vocabulary.counts[:]
    before, after = counts[:, query.start], counts[:, query.end]
    if query.show == "watch":
        found = {word: lookup(tables, word) for word in watch}
        watched = [number for number in dict.fromkeys(found.values()) if number is not None]
        ids = ids[np.isin(ids, watched)]
        if not query.verdict:
            ids = np.array([*ids, *(number for number in watched if number not in ids)], np.int32)
            unknown = [word for word, number in found.items() if number is None and query.containing in word]
    elif query.show != "ranked":
        absent, before = (before, after) if query.show == "arrived" else (after, before)
        after, needed = before, max(tables.recipe.rank_min_count, tables.recipe.min_count)
        ids = np.flatnonzero(tables.vocabulary.lexical & (absent < tables.recipe.min_count) & (before >= needed))
        ids = ids[np.argsort(-before[ids].astype(np.int64), kind="stable")]
    if query.min_count:
        ids = ids[np.minimum(before[ids], after[ids]) >= query.min_count]
    if query.containing:
        ids = ids[tables.vocabulary.keys.holding(search_key(query.containing))[ids]]

    untested = pair.info["untested"]
    notes = [f"No word is tested: {untested}." if untested else "", few_units_note(tables, query.start, query.end)]
    tally = dict(zip(VERDICTS, np.bincount(table["verdict"], minlength=len(VERDICTS)).tolist(), strict=True))
    return Ranking(query, len(words), pair.info["too_rare"], tally, list(filter(None, notes)), ids, tables, unknown)
