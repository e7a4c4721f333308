"""Sorting a word's uses into senses: the groups that the machine proposes, as the user has named and merged them."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..measures.alignment import normalised
from ..stages.senses import Sample
from ..stages.shelf import Shelf
from ..stages.use_model import UseModel
from ..stages.uses import Uses, uses_at
from .quoting import Bookmark, bookmark, find_again

MOST_GROUPS = 20

_EXAMPLES = 24  # of each group, by which a name or a merge is kept
_BATCH = 4096


@dataclass(frozen=True)
class Examples:
    share: float  # of the word's uses, that the group had
    uses: list[Bookmark]


@dataclass(frozen=True)
class OwnSense:
    """A sense that the user named or merged. It is known by uses, since group numbers mean nothing to a new build."""

    key: str
    name: str
    groups: list[Examples]


@dataclass(frozen=True)
class Choices:
    """What the user has decided about one word."""

    groups: int | None = None
    senses: list[OwnSense] = field(default_factory=list)


class Sorting:
    """Senses are numbered from 0, the oldest first. A sense has one centre or more, and a use joins the nearest."""

    def __init__(self, shelf: Shelf, sample: Sample, choices: Choices) -> None:
        self._shelf, self.sample = shelf, sample
        proposed = sample.centres(choices.groups)
        self.groups = len(proposed)
        self._centres, owners = _claimed(shelf, sample, proposed, choices.senses)
        nearest = self._nearest(sample.grouped_vectors)
        used = np.unique(nearest)
        self._centres, owners, nearest = self._centres[used], [owners[c] for c in used], np.searchsorted(used, nearest)

        keys = [owner.key if owner else centre for centre, owner in enumerate(owners)]
        times = {key: sample.moments[sample.grouped][np.isin(nearest, _places(keys, key))].mean() for key in keys}
        in_order = sorted(times, key=times.__getitem__)
        self._sense_of_centre = np.array([in_order.index(key) for key in keys])
        self.own: list[OwnSense | None] = [owners[keys.index(key)] for key in in_order]

    @cached_property
    def _of_sample(self) -> tuple[np.ndarray, np.ndarray]:
        return self._sorted(self.sample.vectors)

    @property
    def senses(self) -> np.ndarray:
        """Of the sample's uses, like the next three."""
        return self._of_sample[0]

    @property
    def margins(self) -> np.ndarray:
        return self._of_sample[1]

    @cached_property
    def is_sure(self) -> np.ndarray:
        """Whether a use is among the surer half of its sense."""
        middles = np.array([np.median(self.margins[self.senses == sense]) for sense in range(len(self))])
        return self.margins >= middles[self.senses]

    def __len__(self) -> int:
        return len(self.own)

    def _nearest(self, vectors: np.ndarray) -> np.ndarray:
        return (vectors @ self._centres.T).argmax(axis=1)

    def _sorted(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        cosines = vectors @ self._centres.T
        senses = self._sense_of_centre[cosines.argmax(axis=1)]
        rivals = np.where(self._sense_of_centre == senses[:, None], 0, cosines).max(axis=1, initial=0)
        return senses, cosines.max(axis=1) - rivals

    def sort(self, uses: Uses) -> tuple[np.ndarray, np.ndarray]:
        """Each use's sense, and its margin: how much nearer it is to that sense than to any other."""
        model, found = self._shelf.get(UseModel), []
        for start in range(0, max(uses.size, 1), _BATCH):
            found.append(self._sorted(model.vectors(self._shelf, uses.take(slice(start, start + _BATCH)))))
        senses, margins = zip(*found, strict=True)
        return np.concatenate(senses), np.concatenate(margins)

    @cached_property
    def typicality(self) -> np.ndarray:
        """A heading or a scrap tells a reader little, however sure its sense."""
        return self.margins * np.minimum(self.sample.company.in_sentence.sum(axis=1) / 8, 1)

    def examples(self, sense: int) -> list[Examples]:
        """For each of the sense's groups, uses from all its years, leaving out the most doubtful."""
        sample, found, nearest = self.sample, [], self._nearest(self.sample.vectors)
        for centre in np.flatnonzero(self._sense_of_centre == sense):
            members = np.flatnonzero(nearest == centre)
            sure = members[self.margins[members] >= np.quantile(self.margins[members], 0.25)]
            chosen = sample.uses.take(sure[np.unique(np.linspace(0, len(sure) - 1, _EXAMPLES).astype(np.int64))])
            marks = [
                bookmark(self._shelf, *place)
                for place in zip(chosen.eras.tolist(), chosen.positions.tolist(), strict=True)
            ]
            found.append(Examples(len(members) / sample.uses.size, marks))
        return found


def _places(keys: list[str | int], key: str | int) -> list[int]:
    return [place for place, own in enumerate(keys) if own == key]


def _claimed(
    shelf: Shelf, sample: Sample, proposed: np.ndarray, own_senses: list[OwnSense]
) -> tuple[np.ndarray, list[OwnSense | None]]:
    """Centres, and whose each is. A group is the user's sense whose examples make up most of it.

    A sense that wins no group keeps centres of its own, made from its examples, so that no name is ever hidden.
    """
    sizes = np.bincount((sample.grouped_vectors @ proposed.T).argmax(axis=1), minlength=len(proposed)) / len(
        sample.grouped
    )
    covered, means = np.zeros((len(own_senses) + 1, len(proposed))), [[] for _ in own_senses]
    covered[-1] = sizes / 2  # nobody's
    for number, sense in enumerate(own_senses):
        for group in sense.groups:
            if len(vectors := _vectors(shelf, group.uses)):
                covered[number] += (
                    group.share
                    * np.bincount((vectors @ proposed.T).argmax(axis=1), minlength=len(proposed))
                    / len(vectors)
                )
                means[number].append(normalised(vectors.sum(axis=0)))
    winners = covered.argmax(axis=0).tolist()
    centres, owners = list(proposed), [[*own_senses, None][winner] for winner in winners]
    for number, sense in enumerate(own_senses):
        if number not in winners:
            centres += means[number]
            owners += [sense for _ in means[number]]
    return np.array(centres), owners


def _vectors(shelf: Shelf, marks: list[Bookmark]) -> np.ndarray:
    """Of those whose text the study still has."""
    places = [place for mark in marks if (place := find_again(shelf, mark))]
    positions = {era: np.array([at for own, at in places if own == era], np.int64) for (era,) in shelf.each_era()}
    return shelf.get(UseModel).vectors(shelf, uses_at(shelf, positions))
