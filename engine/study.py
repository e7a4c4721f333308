"""The one way to read a built study, for the explorer, the commands, the report and the Python API."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import fields
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from ..cache.errors import SemdriftError, UsageError, suggestion
from ..cache.manifests import store_of
from ..cache.paths import typed_path
from .corpus.spelling import Speller
from .notebook import Notebook
from .plan.eras import find_era
from .plan.manifest import Manifest
from .plan.shifts import Shift, read_shifts, shifts_from_tables
from .results import search, signtest
from .results.card import model_card
from .results.change import Change, change_of
from .results.passages import Concordance, Passage
from .results.plain import columns_of, data_frame, plain
from .results.ranking import Query, Ranking, rank
from .results.signtest import SignTest
from .results.trajectory import Trajectory, similarity, trajectory
from .results.word import Neighbour, WordView, word_view
from .tables.stored import Keys, Tables

if TYPE_CHECKING:
    from pandas import DataFrame

EraName = str | None  # None is the first era for a start, and the last for an end

_RANKING_OPTIONS = {field.name for field in fields(Query)} - {"start", "end"}


class Study:
    """Methods named for a table (`ranking`, `neighbours`, `passages`) give DataFrames; the rest give plain data."""

    def __init__(self, manifest: Manifest, notice: str = "") -> None:
        """`notice` is what whoever opens the study should be told: that it is stale, or what it replaced."""
        self.manifest, self.notice = manifest, notice
        self.name, self.recipe = manifest.name, manifest.plan.recipe
        self.tables = Tables(store_of(manifest.prefix), cast(Keys, manifest.keys), self.recipe, manifest.eras)
        self.eras: list[str] = self.tables.names
        self.notebook = Notebook(manifest.notebook, list(map(Speller(self.recipe), manifest.plan.watch)))
        self._computing = threading.Lock()

    def __repr__(self) -> str:
        return f"<Study {self.name}: {', '.join(self.eras)}>"

    def pair(self, start: EraName = None, end: EraName = None) -> tuple[int, int]:
        first = 0 if start is None else find_era(str(start), self.eras)
        second = len(self.eras) - 1 if end is None else find_era(str(end), self.eras)
        if first == second:
            raise SemdriftError(f"Both ends are {self.eras[first]}; choose two of {', '.join(self.eras)}.")
        return first, second

    def compute_pair(self, start: int, end: int, tick: Callable[[], None] = lambda: None) -> None:
        """First to last and consecutive eras come with the build. Another pair takes seconds, once."""
        if not self.tables.has_pair(start, end):
            from .tables.pairs import compute_pair

            with self._computing:
                if not self.tables.has_pair(start, end):
                    compute_pair(self.tables, min(start, end), max(start, end), tick)

    def warm(self, tick: Callable[[], None]) -> None:
        """Do now what would slow the first questions: load libraries, and check the files that answers come from."""
        word = self.search("", 1)[0].word
        self.search("no such word")
        self.sign_test()
        for era in range(len(self.eras)):
            tick()
            self.tables.space.mean(era)[:]
            if self.tables.has_text:
                self.tables.text(era).ids[:]
                self.concordance(word, self.eras[era]).first(1)

    def search(self, query: str, limit: int = 20) -> list[search.Match]:
        return search.search(self.tables, str(query), _count("limit", limit))

    def word(self, word: str, start: EraName = None, end: EraName = None) -> WordView:
        """Counts, neighbours, phrases, drift and warnings."""
        return word_view(self.tables, self._id(word), *self._computed(start, end))

    def change(self, word: str, start: EraName = None, end: EraName = None) -> Change:
        """Drift with its noise floor, q and verdict."""
        return change_of(self.tables, self._id(word), *self._computed(start, end))

    def drift(self, word: str, start: EraName = None, end: EraName = None) -> float | None:
        """With no eras given, from the first to the last in which the word has a vector."""
        if start is None and end is None:
            return self.word(word).drift
        return change_of(self.tables, self._id(word), *self.pair(start, end)).drift

    def rank(self, start: EraName = None, end: EraName = None, **options: Any) -> Ranking:
        """The options are the fields of `Query`."""
        for name in options.keys() - _RANKING_OPTIONS:
            raise UsageError(f"A ranking has no option '{name}'; {suggestion(name, sorted(_RANKING_OPTIONS))}")
        query = Query(*self._computed(start, end), **options)
        return rank(self.tables, query, self.notebook.watched() if query.show == "watch" else ())

    def concordance(self, word: str, era: str, near: str | None = None) -> Concordance:
        return Concordance(self.tables, self._id(word), find_era(era, self.eras), self._id(near) if near else None)

    def quote(self, word: str, per_era: int, near: str | None = None) -> list[Passage]:
        """The most typical sentences of each era."""
        return [passage for era in self.eras for passage in self.concordance(word, era, near).first(per_era)]

    def trajectory(self, word: str) -> Trajectory:
        return trajectory(self.tables, self._id(word), self.word(word))

    def similarity(self, word: str, other: str) -> dict[str, float | None]:
        return similarity(self.tables, self._id(word), self._id(other))

    @cached_property
    def shifts(self) -> list[Shift]:
        return list(self.manifest.plan.shifts)

    def sign_test(self, shifts: str | Path | Iterable[Shift] | None = None) -> SignTest:
        """On the study's own shifts, or on those of a file."""
        if shifts is None:
            chosen = self.shifts
        elif isinstance(shifts, str | Path):
            chosen = read_shifts(typed_path(shifts))
        else:
            chosen = shifts_from_tables(shifts)
        return signtest.run_sign_test(self.tables, chosen, self.manifest.declared)

    def pulls(self, shift: Shift) -> dict[str, float | None]:
        return signtest.pulls(self.tables, shift)

    def masking_note(self, word: str) -> str:
        return search.masking_note(self.tables, word)

    def model_card(self) -> dict[str, list[str]]:
        return model_card(self.tables, self.manifest)

    def neighbours(self, word: str, era: str | None = None) -> "DataFrame":
        name = None if era is None else self.eras[find_era(era, self.eras)]
        return data_frame(
            [row for row in self.word(word).rows() if name in (None, row["era"])], ["era", *columns_of(Neighbour)]
        )

    def ranking(self, start: EraName = None, end: EraName = None, *, top: int = 0, **options: Any) -> "DataFrame":
        return data_frame(self.rank(start, end, **options).rows(_count("top", top)), columns_of(Change))

    def passages(self, word: str, per_era: int = 5, near: str | None = None) -> "DataFrame":
        return data_frame(plain(self.quote(word, _count("per_era", per_era), near)), columns_of(Passage))

    def _id(self, word: str) -> int:
        return search.require(self.tables, str(word))

    def _computed(self, start: EraName, end: EraName) -> tuple[int, int]:
        self.compute_pair(*(pair := self.pair(start, end)))
        return pair


def _count(name: str, value: Any) -> int:
    if not isinstance(value, Integral) or int(value) < 0:
        raise UsageError(f"{name} cannot be {value!r}; give a whole number from 0.")
    return int(value)
