"""The one way to read a built study, for the explorer, the commands, the report and the Python API."""

import threading
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..cache.errors import SemdriftError
from ..cache.manifests import is_study, read_manifest, readable_manifests, store_of
from ..cache.paths import typed_path
from ..cache.records import Record
from .corpus.spelling import Speller
from .notebook import Notebook
from .plan.eras import find_era
from .plan.recipe import Recipe
from .plan.settings import changed
from .plan.shifts import Shift, read_shifts
from .results import search, signtest
from .results.card import model_card
from .results.change import Change, change_of
from .results.passages import Concordance, Passage
from .results.plain import Row, plain
from .results.ranking import Query, Ranking, rank
from .results.signtest import SignTest
from .results.trajectory import Trajectory, similarity, trajectory
from .results.word import WordView, word_view
from .tables.stored import Era, Tables

if TYPE_CHECKING:
    from pandas import DataFrame

EraName = str | None  # None is the first era for a start, and the last for an end


class Study:
    """Methods named for a table (`ranking`, `neighbours`, `passages`) give DataFrames; the rest give plain data."""

    def __init__(self, manifest: Record) -> None:
        self.manifest = manifest
        self.name: str = manifest["name"]
        self.recipe = changed(Recipe(), manifest["plan"]["settings"])
        eras = [Era(**era) for era in manifest["eras"]]
        self.tables = Tables(store_of(manifest), manifest["keys"], self.recipe, eras)
        self.eras: list[str] = self.tables.names
        self.notebook = Notebook(self.name, list(map(Speller(self.recipe), manifest["plan"]["watch"])))
        self._computing = threading.Lock()

    def __repr__(self) -> str:
        return f"<Study {self.name}: {', '.join(self.eras)}>"

    @classmethod
    def named(cls, name: str) -> "Study":
        return cls(read_manifest(name))

    @classmethod
    def open(cls, name: str | Path) -> "Study":
        """By name, or by the path that it was built from, provided that the corpus there is still the same."""
        if (path := typed_path(name)).exists():
            if path.suffix == ".semdrift":
                from .bundle import import_study

                return cls.named(import_study(path))
            place = str(path.resolve())
            built = [m for m in readable_manifests() if place in (m["origin"], m["request"].get("source"))]
            if built:
                study = cls(next((manifest for manifest in built if manifest["name"] == str(name)), built[0]))
                if study.is_stale():
                    raise SemdriftError(
                        f"{name} has changed since it was built; run `semdrift-tui build {study.name}`."
                    )
                return study
            if not is_study(str(name)):
                raise SemdriftError(f"{name} has not been built; run `semdrift-tui build {name}` first.")
        return cls.named(str(name))

    def is_stale(self) -> bool:
        """Whether its corpus or study file is still there, but no longer the same."""
        from .plan.plan import has_changed

        return has_changed(self.manifest)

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
        return search.search(self.tables, query, limit)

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
        return [Shift.from_row(row) for row in self.manifest["plan"]["shifts"]]

    def sign_test(self, shifts: str | Path | Iterable[Shift] | None = None) -> SignTest:
        """On the study's own shifts, or on those of a file."""
        chosen = (
            self.shifts if shifts is None else read_shifts(Path(shifts)) if isinstance(shifts, str | Path) else shifts
        )
        declared = [Shift.from_row(row) for row in self.manifest["declared"]]
        return signtest.run_sign_test(self.tables, list(chosen), declared)

    def pulls(self, shift: Shift) -> dict[str, float | None]:
        return signtest.pulls(self.tables, shift)

    def masking_note(self, word: str) -> str:
        return search.masking_note(self.tables, word)

    def model_card(self) -> dict[str, list[str]]:
        return model_card(self.tables, self.manifest)

    def neighbours(self, word: str, era: str | None = None) -> "DataFrame":
        name = era and self.eras[find_era(era, self.eras)]
        return _frame([row for row in self.word(word).rows() if name in (None, row["era"])])

    def ranking(self, start: EraName = None, end: EraName = None, *, top: int = 0, **options: Any) -> "DataFrame":
        return _frame(self.rank(start, end, **options).rows(top))

    def passages(self, word: str, per_era: int = 5, near: str | None = None) -> "DataFrame":
        return _frame(plain(self.quote(word, per_era, near)))

    def _id(self, word: str) -> int:
        return search.require(self.tables, word)

    def _computed(self, start: EraName, end: EraName) -> tuple[int, int]:
        self.compute_pair(*(pair := self.pair(start, end)))
        return pair


def _frame(rows: list[Row]) -> "DataFrame":
    import pandas as pd

    return pd.DataFrame(rows)
