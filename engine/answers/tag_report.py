"""What a word's tags show: each sense's share in the random sample, and how far taggers and machine agree."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from ..measures.agreement import kappa
from ..measures.shares import shares
from ..stages.documents import Documents
from ..stages.shelf import Shelf
from ..stages.uses import Spot, uses_of
from .choices import UNCLEAR
from .plain import Row, figure
from .quoting import Passage, as_remembered
from .sorting import Sorting
from .worked import Worked

_FOLDS = 5


@dataclass(frozen=True)
class SampleShare:
    tagger: str
    sense: str
    era: str
    tagged: int  # of the era's sample, leaving out the unclear
    count: int  # of those, with this sense
    share: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Agreement:
    first: str
    second: str
    uses: int  # that both judged
    agreement: float | None
    kappa: float | None


@dataclass(frozen=True)
class TagReport:
    word: str
    tags: dict[str, dict[str, int]]  # by tagger and sense
    drawn: int  # uses in the random sample
    sample_tagged: dict[str, int]  # of those, by tagger
    shares: list[SampleShare]
    machine: list[Agreement]  # with each tagger, on the sample
    taggers: list[Agreement]
    lost: list[Passage]  # tagged, and no longer in the study's text

    def rows(self) -> list[Row]:
        return [{"word": self.word, **vars(share)} for share in self.shares]


def tag_report(shelf: Shelf, worked: Worked) -> TagReport:
    by_tagger, sample = worked.tagged.by_tagger, worked.drawn
    in_sample = {who: {spot: tags[spot] for spot in sample if spot in tags} for who, tags in by_tagger.items()}
    clear = {who: {spot: own for spot, own in tags.items() if own != UNCLEAR} for who, tags in in_sample.items()}
    guesses = _guesses(shelf, worked, [spot for spot in sample if any(spot in tags for tags in clear.values())])
    return TagReport(
        word=worked.text,
        tags={who: dict(Counter(tags.values()).most_common()) for who, tags in by_tagger.items()},
        drawn=len(sample),
        sample_tagged={who: len(tags) for who, tags in in_sample.items() if tags},
        shares=[share for who, tags in clear.items() if tags for share in _shares(shelf, who, tags, sample)],
        machine=[_agreement("machine", guesses, who, tags) for who, tags in clear.items() if tags],
        taggers=[_agreement(a, by_tagger[a], b, by_tagger[b]) for a, b in combinations(by_tagger, 2)],
        lost=[replace(as_remembered(tag.use), tag=tag.sense) for tag in worked.tagged.lost],
    )


def _shares(shelf: Shelf, tagger: str, tags: dict[Spot, str], stands_for: dict[Spot, float]) -> list[SampleShare]:
    """Each use weighs what it stood for when it was drawn, so the sample stays fair after a recut."""
    uses, (names, senses) = uses_of(shelf, list(tags)), np.unique(list(tags.values()), return_inverse=True)
    in_eras = uses.eras == np.arange(len(shelf.eras))[:, None]
    weights = in_eras * np.array([stands_for[spot] for spot in tags])
    found = np.array(shares(senses, len(names), shelf.get(Documents).units[uses.documents], weights))
    return [
        SampleShare(tagger, name, era, int(own.sum()), int(np.sum(senses[own] == sense)), *map(figure, figures))
        for sense, name in enumerate(names.tolist())
        for era, own, figures in zip(shelf.names, in_eras, found[:, :, sense].T.tolist(), strict=True)
    ]


def _guesses(shelf: Shelf, worked: Worked, spots: list[Spot]) -> dict[Spot, str]:
    """The machine's sense for each, learnt without the tags of that fifth of the sample."""
    guesses = {}
    for fold in filter(None, (spots[start::_FOLDS] for start in range(_FOLDS))):
        others = {spot: sense for spot, sense in worked.tagged.clear.items() if spot not in fold}
        sorting = Sorting(shelf, worked.sample, worked.choices, others)
        guesses |= dict(zip(fold, map(sorting.name_of, sorting.sort(uses_of(shelf, fold))[0]), strict=True))
    return guesses


def _agreement(first: str, ours: dict[Spot, str], second: str, theirs: dict[Spot, str]) -> Agreement:
    both = [spot for spot in ours if spot in theirs]
    a, b = [ours[spot] for spot in both], [theirs[spot] for spot in both]
    agreement = figure(np.mean(np.array(a) == np.array(b))) if both else None
    return Agreement(first, second, len(both), agreement, kappa(a, b))
