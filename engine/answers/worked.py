"""All that has been worked out about one query, each part when it is first needed."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

import numpy as np

from ...errors import SemdriftError
from ..stages.senses import Sample, sample_of
from ..stages.shelf import Shelf
from ..stages.use_model import UseVectors
from ..stages.uses import Hits, Spot, uses_of
from .choices import Choices
from .query import Query, counts_of, hits_of
from .quoting import Passage, find_again, passage_at
from .senses import Senses, senses_of, why_no_senses
from .sorting import FEW_TAGS, Sorting
from .tagged import Tagged


class Found:
    """What the user's choices do not change."""

    def __init__(self, shelf: Shelf, query: Query, source: UseVectors | None) -> None:
        """With no `source`, the study's own model gives the uses' vectors."""
        self.shelf, self.query, self.source = shelf, query, source

    @cached_property
    def hits(self) -> Hits:
        return hits_of(self.shelf, self.query)

    @cached_property
    def uses(self) -> int:
        return self.hits.total if self.query.has_phrases else sum(counts_of(self.shelf, self.query))

    @cached_property
    def at_most(self) -> int:
        """Uses, as far as can be told without reading the text."""
        rarest = (min(sum(counts_of(self.shelf, Query(((slot,),)))) for slot in own) for own in self.query.alternatives)
        return sum(rarest)

    @cached_property
    def sample(self) -> Sample:
        return sample_of(self.shelf, self.query.text, self.hits, self.source)


class Worked:
    def __init__(self, found: Found, choices: Choices) -> None:
        self.found, self.choices, self.text, self._shelf = found, choices, found.query.text, found.shelf

    @property
    def hits(self) -> Hits:
        return self.found.hits

    @property
    def sample(self) -> Sample:
        return self.found.sample

    @cached_property
    def tagged(self) -> Tagged:
        return Tagged(self._shelf, self.hits, self.choices.tags)

    @cached_property
    def drawn(self) -> dict[Spot, float]:
        """The random sample, and how many uses each stands for."""
        spots = ((find_again(self._shelf, self.hits, one.use), one.stands_for) for one in self.choices.sample)
        return {spot: stands_for for spot, stands_for in spots if spot}

    @cached_property
    def quoted(self) -> list[Spot]:
        return [spot for mark in self.choices.quoted if (spot := find_again(self._shelf, self.hits, mark))]

    @property
    def why_no_senses(self) -> str:
        """A word that is too rare for the machine alone has the senses that its tags give it."""
        has_tags = self.choices.tags and self._shelf.has_text and self.tagged.clear
        return "" if has_tags else why_no_senses(self._shelf, self.text, self.found.uses)

    @cached_property
    def sorting(self) -> Sorting:
        if reason := self.why_no_senses:
            raise SemdriftError(reason)
        return Sorting(self._shelf, self.sample, self.choices, self.tagged.clear)

    @cached_property
    def senses(self) -> Senses:
        return senses_of(self._shelf, self.text, self.sorting, self.tagged.settled)

    @property
    def has_senses_at_hand(self) -> bool:
        return "senses" in vars(self)

    def passage(self, spot: Spot, context: int = 0) -> Passage:
        return replace(passage_at(self._shelf, spot, context), tag=self.tagged.settled.get(spot))

    def guess(self, spot: Spot) -> int:
        """The use's sense, numbered from 0."""
        return int(self.sorting.sort(uses_of(self._shelf, [spot]))[0][0])

    def most_telling(self, passed: Collection[Spot]) -> Spot | None:
        """What to tag next: a typical use of a group that has few tags yet, and then the most doubtful use."""
        uses = self.sample.uses
        done = uses_of(self._shelf, [*self.tagged.own, *passed])
        if not (is_open := ~np.isin(uses.places, done.places)).any():
            return None
        if self.why_no_senses:
            return uses.at(int(is_open.argmax()))
        proposed = self.sorting.proposed
        cosines = self.sample.vectors @ proposed.T
        groups = cosines.argmax(axis=1)
        seen = (self.sample.vectors_of(done) @ proposed.T).argmax(axis=1)
        counts = np.bincount(seen, minlength=len(proposed))
        for group in np.argsort(counts, kind="stable"):
            if counts[group] < FEW_TAGS and (is_open & (groups == group)).any():
                return uses.at(int(np.where(is_open & (groups == group), cosines[:, group], -np.inf).argmax()))
        return uses.at(int(np.where(is_open, self.sorting.margins, np.inf).argmin()))
