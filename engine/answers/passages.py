"""A word's real sentences."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ...errors import SemdriftError
from ..measures.alignment import normalised
from ..measures.contexts import context_weights
from ..stages.index import Index
from ..stages.shelf import Shelf
from ..stages.space import Space
from ..stages.text import Text
from ..stages.vocabulary import Vocabulary

SAMPLE = 300  # uses that are put in order of how typical they are; the rest follow in the corpus's order


@dataclass(frozen=True)
class Passage:
    era: str
    before: str
    keyword: str
    after: str
    document: str
    date: str  # as written
    year: int | None
    author: str

    @property
    def text(self) -> str:
        return self.before + self.keyword + self.after

    @property
    def citation(self) -> str:
        return ", ".join(dict.fromkeys(part for part in (self.author, self.date, self.document) if part))


class Concordance:
    """One word's sentences in one era, the most typical first. Each is read when it is asked for."""

    def __init__(self, shelf: Shelf, word: int, era: int, near: int | None = None) -> None:
        if reason := shelf.why_not(Text):
            raise SemdriftError(f"Passages are unavailable: {reason}.")
        self.era, self._recipe, self._text = shelf.names[era], shelf.recipe, shelf.get(Text, era)
        positions = self._positions(shelf, word, era)
        if near is not None:
            positions = _meeting(self._text, positions, self._positions(shelf, near, era))
        self.uses = len(positions)
        sampled = np.unique(np.arange(SAMPLE) * len(positions) // SAMPLE)[: len(positions)]
        self._typical = _most_typical_first(shelf, era, positions[sampled].astype(np.int64))
        self._all, self._sampled = positions, sampled

    @staticmethod
    def _positions(shelf: Shelf, word: int, era: int) -> np.ndarray:
        local = shelf.get(Vocabulary).local_ids(era)[word]
        return np.zeros(0, np.uint32) if local < 0 else shelf.get(Index, era).of(local)

    def __len__(self) -> int:
        return self.uses

    def _position(self, place: int) -> np.ndarray:
        if place < len(self._typical):
            return self._typical[place : place + 1]
        place -= len(self._typical)
        place += int(np.searchsorted(self._sampled - np.arange(len(self._sampled)), place, "right"))
        return self._all[place : place + 1].astype(np.int64)

    def get(self, place: int, context: int = 0) -> Passage:
        """With `context` more sentences on each side, as far as the document goes."""
        text, position = self._text, self._position(place)
        sentence, document = int(text.sentences_at(position)[0]), int(text.documents_at(position)[0])
        lines = text.sentences
        own = lines[sentence]
        start, end = text.spans(sentence, self._recipe)[position[0] - text.sentence_starts[sentence]]
        first, last = np.searchsorted(text.sentence_starts, text.document_starts[document : document + 2])
        before = [lines[other] for other in range(max(first, sentence - context), sentence)]
        after = [lines[other] for other in range(sentence + 1, min(last, sentence + 1 + context))]
        details = text.details(document)
        return Passage(
            era=self.era,
            before=" ".join([*before, own[:start]]),
            keyword=own[start:end],
            after=" ".join([own[end:], *after]),
            document=details.source,
            date=details.date,
            year=details.year,
            author=details.author,
        )

    def first(self, count: int) -> list[Passage]:
        """No sentence twice."""

        def distinct() -> Iterator[Passage]:
            seen = set()
            for passage in map(self.get, range(len(self))):
                if (mark := (passage.text, passage.document)) not in seen:
                    seen.add(mark)
                    yield passage

        return list(islice(distinct(), count))


def _meeting(text: Text, positions: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Those of `positions` whose sentence holds one of `others`."""
    sentences = text.sentences_at(positions)
    bounds = (text.sentence_starts[sentences + step].astype(others.dtype) for step in (0, 1))
    start, end = (np.searchsorted(others, bound) for bound in bounds)
    return positions[end > start]


def _most_typical_first(shelf: Shelf, era: int, positions: np.ndarray) -> np.ndarray:
    """By the cosine of each use's context to the mean context of all of them. Headings and scraps count less."""
    if not len(positions):
        return positions
    text = shelf.get(Text, era)
    vectors = shelf.get(Space).mean(era)  # its rows are the text's first ids
    around, inside = text.windows(positions, shelf.recipe.window)
    inside &= around < len(vectors)
    around = np.where(inside, around, 0)
    weights = context_weights(text.counts[around], len(text.ids)) * inside
    contexts = normalised((weights[:, None, :] @ vectors[around])[:, 0])
    fullness = np.minimum(inside.sum(axis=1) / shelf.recipe.window, 1)
    return positions[np.argsort(-(contexts @ contexts.sum(axis=0)) * fullness, kind="stable")]
