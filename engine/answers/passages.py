"""A word's real sentences."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from ...errors import SemdriftError
from ..corpus.documents import public_name
from ..measures.alignment import normalised
from ..plan.recipe import Recipe
from ..stages.contexts import EraUses, context_weights
from ..stages.shelf import Tables
from ..stages.tokens import UNDATED, EraText

if TYPE_CHECKING:
    from ..corpus.tokens.tokeniser import Tokeniser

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

    def __init__(self, tables: Tables, word: int, era: int, near: int | None = None) -> None:
        if not tables.has_text:
            how = "came without its text" if tables.counted else "was made from vectors and has no text"
            raise SemdriftError(f"Passages are unavailable: this study {how}; build it from its corpus to see them.")
        self.era, self._recipe = tables.names[era], tables.recipe
        uses = tables.uses(era)
        self._text = uses.text
        positions = self._positions(tables, uses, word, era)
        if near is not None:
            positions = _meeting(uses.text, positions, self._positions(tables, uses, near, era))
        self.uses = len(positions)
        sampled = np.unique(np.arange(SAMPLE) * len(positions) // SAMPLE)[: len(positions)]
        self._typical = _most_typical_first(tables, uses, era, positions[sampled].astype(np.int64))
        self._all, self._sampled = positions, sampled

    @staticmethod
    def _positions(tables: Tables, uses: EraUses, word: int, era: int) -> np.ndarray:
        local = tables.vocabulary.local_id(word, era)
        return np.zeros(0, np.uint32) if local is None else uses.index.of(local)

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
        lines = text.stage.lines("sentences")
        own = lines[sentence]
        start, end = _locate(self._recipe, own, int(position[0] - text.sentence_starts[sentence]))
        first, last = np.searchsorted(text.sentence_starts, text.document_starts[document : document + 2])
        before = [lines[other] for other in range(max(first, sentence - context), sentence)]
        after = [lines[other] for other in range(sentence + 1, min(last, sentence + 1 + context))]
        source = public_name(text.stage.lines("sources")[document])
        author = public_name(text.stage.lines("unit_names")[text.units[document]])
        return Passage(
            self.era,
            " ".join([*before, own[:start]]),
            own[start:end],
            " ".join([own[end:], *after]),
            source,
            text.stage.lines("dates")[document],
            None if (year := int(text.years[document])) == UNDATED else year,
            "" if author == source else author,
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


def _meeting(text: EraText, positions: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Those of `positions` whose sentence holds one of `others`."""
    sentences = text.sentences_at(positions)
    bounds = (text.sentence_starts[sentences + step].astype(others.dtype) for step in (0, 1))
    start, end = (np.searchsorted(others, bound) for bound in bounds)
    return positions[end > start]


def _most_typical_first(tables: Tables, uses: EraUses, era: int, positions: np.ndarray) -> np.ndarray:
    """By the cosine of each use's context to the mean context of all of them. Headings and scraps count less."""
    if not len(positions):
        return positions
    vectors = tables.space.mean(era)  # its rows are the text's first ids
    around, inside = uses.text.windows(positions, tables.recipe.window)
    inside &= around < len(vectors)
    around = np.where(inside, around, 0)
    weights = context_weights(uses.text.counts[around], len(uses.text.ids)) * inside
    contexts = normalised((weights[:, None, :] @ vectors[around])[:, 0])
    fullness = np.minimum(inside.sum(axis=1) / tables.recipe.window, 1)
    return positions[np.argsort(-(contexts @ contexts.sum(axis=0)) * fullness, kind="stable")]


@lru_cache(maxsize=4)
def _tokeniser(recipe: Recipe) -> "Tokeniser":
    from ..corpus.tokens.tokeniser import Tokeniser

    return Tokeniser(recipe, ())


def _locate(recipe: Recipe, sentence: str, token: int) -> tuple[int, int]:
    spans = _tokeniser(recipe).locate(sentence)
    return spans[token] if token < len(spans) else (0, 0)  # a shared file may be wrong in any way
