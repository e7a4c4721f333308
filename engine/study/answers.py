"""A study's answers as plain data, which is all that the explorer, the commands and the report draw from."""

from dataclasses import fields
from typing import Any

import numpy as np

from ...errors import SemdriftError, UsageError, suggestion
from ..answers import search, signtest
from ..answers.figures import is_ranked
from ..answers.passages import Concordance, Passage
from ..answers.ranking import Ranking, RankingOptions, rank
from ..answers.trajectory import Trajectory, trajectory
from ..answers.word import WordView, word_view
from ..plan.eras import find_era
from ..plan.shifts import Shift
from ..progress import Tick, no_tick
from ..stages.pair import Pair
from ..stages.shelf import Shelf
from ..stages.space import Space
from ..stages.text import Text
from ..stages.vocabulary import Vocabulary
from .notebook import Notebook

EraName = str | int | None  # None is the first era for a start, and the last for an end

_RANKING_OPTIONS = sorted({field.name for field in fields(RankingOptions)} - {"start", "end"})


def era_pair(names: list[str], start: EraName = None, end: EraName = None) -> tuple[int, int]:
    first = 0 if start is None else find_era(start, names)
    second = len(names) - 1 if end is None else find_era(end, names)
    if first == second:
        raise SemdriftError(f"Both ends are {names[first]}; choose two of {', '.join(names)}.")
    return first, second


class Answers:
    """Words and eras are taken as a user types them."""

    def __init__(self, shelf: Shelf, notebook: Notebook) -> None:
        self._shelf, self._notebook = shelf, notebook
        self.has_counts, self.has_text = shelf.has_counts, shelf.has_text
        self.has_control = bool(shelf.recipe.controls)

    @property
    def landmarks(self) -> int:
        return self._shelf.get(Space).landmarks

    def is_ranked(self, start: EraName, end: EraName) -> bool:
        """First to last and consecutive eras come with the build. Another pair takes seconds, once."""
        return is_ranked(self._shelf, *era_pair(self._shelf.names, start, end))

    def prepare_ranking(self, start: EraName, end: EraName, tick: Tick = no_tick) -> tuple[int, int]:
        pair = era_pair(self._shelf.names, start, end)
        self._shelf.prepare(Pair, min(pair), max(pair), tick=tick)
        return pair

    def warm(self, tick: Tick) -> None:
        """Do now what would slow the first questions: load libraries, and check the files that answers come from."""
        word = search.search(self._shelf, "", 1)[0].word
        search.search(self._shelf, "no such word", 20)
        for era, name in enumerate(self._shelf.names):
            tick()
            self._shelf.get(Space).mean(era)[:]
            if self.has_text:
                self._shelf.get(Text, era).ids[:]
                self.concordance(word, name).first(1)

    def word(self, word: str, start: EraName = None, end: EraName = None) -> WordView:
        """Counts, neighbours, phrases, drift and warnings."""
        return word_view(self._shelf, self._id(word), *self.prepare_ranking(start, end))

    def ranking(self, start: EraName = None, end: EraName = None, **options: Any) -> Ranking:
        """The options are the fields of `RankingOptions`."""
        for name in options.keys() - _RANKING_OPTIONS:
            raise UsageError(f"A ranking has no option '{name}'; {suggestion(name, _RANKING_OPTIONS)}")
        asked = RankingOptions(*self.prepare_ranking(start, end), **options)
        return rank(self._shelf, asked, self._notebook.watched() if asked.show == "watch" else ())

    def concordance(self, word: str, era: str, near: str | None = None) -> Concordance:
        other = self._id(near) if near else None
        return Concordance(self._shelf, self._id(word), find_era(era, self._shelf.names), other)

    def passages(self, word: str, per_era: int, near: str | None = None) -> list[Passage]:
        """The most typical sentences of each era."""
        return [passage for era in self._shelf.names for passage in self.concordance(word, era, near).first(per_era)]

    def trajectory(self, word: str) -> Trajectory:
        return trajectory(self._shelf, self._id(word), self.word(word))

    def pulls(self, shift: Shift) -> dict[str, float | None]:
        return signtest.pulls(self._shelf, shift)

    def masking_note(self, word: str) -> str:
        return search.masking_note(self._shelf, word)

    def vectors(self, era: str) -> tuple[list[str], np.ndarray]:
        """The era's words and their vectors: the mean over runs, aligned and of unit length."""
        number, words = find_era(era, self._shelf.names), self._shelf.get(Vocabulary).words.first()
        return [words[word] for word in self._shelf.get(Space).ids(number)], self._shelf.get(Space).mean(number)[:]

    def _id(self, word: str) -> int:
        return search.require(self._shelf, word)
