"""A study's answers as plain data, which is all that the explorer, the commands and the report draw from."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np

from ...errors import SemdriftError, UsageError, suggestion
from ..answers import search, signtest
from ..answers.figures import is_ranked
from ..answers.flags import has_all_flags
from ..answers.passages import Concordance, Selection
from ..answers.quoting import Passage
from ..answers.ranking import Ranking, RankingOptions, rank
from ..answers.senses import Senses, senses_of, sort_uses, why_no_senses
from ..answers.sorting import Choices, Sorting
from ..answers.terms import Terms, terms_of
from ..answers.timeline import Turns, turns_of
from ..answers.trajectory import Trajectory, trajectory
from ..answers.word import WordView, word_view
from ..plan.eras import find_era
from ..plan.settings import as_list
from ..plan.shifts import Shift
from ..progress import Monitor, Tick, no_tick
from ..stages.habits import Habits
from ..stages.pair import Pair
from ..stages.shelf import Shelf
from ..stages.space import Space
from ..stages.text import Text
from ..stages.timeline import Timeline
from ..stages.use_model import UseModel
from ..stages.vocabulary import Vocabulary
from .naming import Naming, checked_groups
from .notebook import Notebook

EraName = str | int | None  # None is the first era for a start, and the last for an end

_REMEMBERED = 16  # words whose senses are at hand
_RANKING_OPTIONS = sorted({field.name for field in fields(RankingOptions)} - {"start", "end"})


def era_pair(names: list[str], start: EraName = None, end: EraName = None) -> tuple[int, int]:
    first = 0 if start is None else find_era(start, names)
    second = len(names) - 1 if end is None else find_era(end, names)
    if first == second:
        raise SemdriftError(f"Both ends are {names[first]}; choose two of {', '.join(names)}.")
    return first, second


class Answers:
    """Words and eras are taken as a user types them."""

    def __init__(self, shelf: Shelf, notebook: Notebook, naming: Naming) -> None:
        self._shelf, self._notebook = shelf, notebook
        self._naming = naming
        self._recent: dict[tuple[int, int | None], tuple[Choices, Sorting, Senses | None]] = {}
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
                list(self.concordance(word, name, order="date").first(1))
        if self.has_senses and not self.why_no_senses(word):
            self.senses(word)

    def word(self, word: str, start: EraName = None, end: EraName = None) -> WordView:
        """Counts, neighbours, phrases, drift and warnings."""
        return word_view(self._shelf, self._id(word), *self.prepare_ranking(start, end))

    def ranking(self, start: EraName = None, end: EraName = None, **options: Any) -> Ranking:
        """The options are the fields of `RankingOptions`."""
        for name in options.keys() - _RANKING_OPTIONS:
            raise UsageError(f"A ranking has no option '{name}'; {suggestion(name, _RANKING_OPTIONS)}")
        asked = RankingOptions(*self.prepare_ranking(start, end), **options)
        return rank(self._shelf, asked, self._notebook.watched() if asked.show == "watch" else ())

    @property
    def has_senses(self) -> bool:
        """They come with a build. An older study must first train one more model, once."""
        return self._shelf.has(UseModel)

    def prepare_senses(self, monitor: Monitor) -> None:
        if self.has_text and not self.has_senses:
            monitor.note("This study is older than senses, so one more model is trained for it, once.")
            monitor.begin("Training", 1)
            self._shelf.prepare(UseModel, tick=monitor.ticker(1))

    def why_no_senses(self, word: str) -> str:
        return why_no_senses(self._shelf, self._id(word))

    def senses(self, word: str, groups: int | None = None) -> Senses:
        """As the user has named and merged them. `groups` stands in for the number that the user last chose."""
        number = self._id(word)
        choices, sorting, senses = self._sorted(number, groups)
        senses = senses or senses_of(self._shelf, self._shelf.get(Vocabulary).words[number], sorting)
        self._recent[number, groups] = choices, sorting, senses
        return senses

    def group_count(self, word: str, wanted: int) -> int:
        """How many groups asking for this many would give."""
        return self._sorted(self._id(word), wanted)[1].groups

    def _sorted(self, word: int, groups: int | None = None) -> tuple[Choices, Sorting, Senses | None]:
        choices = self._naming.choices(self._shelf.get(Vocabulary).words[word])
        if groups is not None:
            choices = replace(choices, groups=checked_groups(groups))
        found = self._recent.get((word, groups))
        if not found or found[0] != choices:
            found = choices, sort_uses(self._shelf, word, choices), None
            self._recent = dict(list(self._recent.items())[-_REMEMBERED:]) | {(word, groups): found}
        return found

    @property
    def has_timeline(self) -> bool:
        return self._shelf.has(Timeline)

    def prepare_timeline(self, monitor: Monitor) -> None:
        self.prepare_senses(monitor)
        monitor.begin("Finding every word's turn", 1)
        self._shelf.prepare(Timeline, tick=monitor.ticker(1))

    def timeline(self, *, unranked_in: tuple[EraName, EraName] | None = None, **filters: Any) -> Turns:
        """The filters are those of `turns_of`."""
        return turns_of(self._shelf, unranked_in=unranked_in and self.prepare_ranking(*unranked_in), **filters)

    @property
    def has_flags(self) -> bool:
        """Whether it has all that it can have. An older study must first read its text once more."""
        return has_all_flags(self._shelf) or not self.has_text

    def prepare_flags(self, monitor: Monitor | None = None) -> None:
        if not self.has_flags:
            monitor = monitor or Monitor()
            monitor.begin("Looking for names and quotations", len(self._shelf.eras))
            for era in self._shelf.each_era():
                self._shelf.prepare(Habits, *era, tick=monitor.ticker(1))

    @property
    def terms(self) -> Terms:
        return terms_of(self._shelf)

    def concordance(
        self,
        word: str,
        era: str | int,
        *,
        near: str | None = None,
        sense: int | str | None = None,
        where: Sequence[str] = (),
        order: str = "spread",
    ) -> Concordance:
        """Only a `sense` makes it wait for senses that the study does not have yet."""
        number = self._id(word)
        sense = None if sense is None else self.senses(word).find(sense).id
        sorting = self._sorted(number)[1] if self.has_senses and not why_no_senses(self._shelf, number) else None
        selection = Selection(order=order, near=self._id(near) if near else None, sense=sense, where=as_list(where))
        return Concordance(self._shelf, number, find_era(era, self._shelf.names), selection, sorting)

    def passages(self, word: str, per_era: int, era: EraName = None, **selection: Any) -> list[Passage]:
        """With 0, all of them. The selection is as for `concordance`."""
        eras = self._shelf.names if era is None else [era]
        return [passage for own in eras for passage in self.concordance(word, own, **selection).first(per_era)]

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
