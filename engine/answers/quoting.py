"""A use as a person reads it, and finding it again when the study has been rebuilt or recut."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...cache.fingerprint import fingerprint
from ..stages.documents import Documents
from ..stages.shelf import Shelf
from ..stages.text import Text

Bookmark = dict[str, Any]  # as JSON holds it

_KEPT = 60  # characters on each side of a bookmark's word


@dataclass(frozen=True)
class Passage:
    id: str  # the same in every build of the same text
    era: str
    year: int | None
    date: str  # as written
    unit: str  # the author or work, else the document
    source: str
    left: str
    keyword: str
    right: str
    sense: int | None = None
    tag: str | None = None

    @property
    def text(self) -> str:
        return self.left + self.keyword + self.right

    @property
    def citation(self) -> str:
        return ", ".join(dict.fromkeys(part for part in (self.unit, self.date, self.source) if part))


def passage_at(shelf: Shelf, era: int, position: int, context: int = 0) -> Passage:
    """With `context` more sentences on each side, as far as the document goes."""
    text = shelf.get(Text, era)
    sentence, document = text.sentence_at(position), text.document_at(position)
    own, details, in_document = text.sentences[sentence], text.details(document), text.sentences_of(document)
    start, end = text.spans(sentence, shelf.recipe)[position - text.sentence_starts[sentence]]
    before = [text.sentences[other] for other in range(max(in_document.start, sentence - context), sentence)]
    after = [text.sentences[other] for other in range(sentence + 1, min(in_document.stop, sentence + 1 + context))]
    opening, place = text.sentences[in_document.start], sentence - in_document.start  # for a sentence that recurs
    return Passage(
        id=fingerprint(own, start, details.year, details.author, opening, place)[:12],
        era=shelf.names[era],
        year=details.year,
        date=details.date,
        unit=details.author or details.source,
        source=details.source,
        left=" ".join([*before, own[:start]]),
        keyword=own[start:end],
        right=" ".join([own[end:], *after]),
    )


def bookmark(shelf: Shelf, era: int, position: int) -> Bookmark:
    """It holds the words themselves. The position is only a short cut, for as long as the era's text is the same."""
    passage = passage_at(shelf, era, position)
    return {
        "id": passage.id,
        "year": passage.year,
        "unit": passage.unit,
        "left": passage.left[-_KEPT:],
        "keyword": passage.keyword,
        "right": passage.right[:_KEPT],
        "at": [shelf.key(Text, era), position],
    }


def find_again(shelf: Shelf, mark: Bookmark) -> tuple[int, int] | None:
    """The era and the position, or None if the study has no such text."""
    key, position = mark["at"]
    for (era,) in shelf.each_era():
        if shelf.key(Text, era) == key and 0 <= position < len(shelf.get(Text, era).ids):
            return era, position
    return shelf.derived(_search, mark["id"], mark["year"], mark["left"], mark["keyword"], mark["right"])


def _search(shelf: Shelf, id: str, year: int | None, left: str, keyword: str, right: str) -> tuple[int, int] | None:
    """Among the same words, the very use if it is there. Its own year is searched first, which is quick."""
    has_year = year is not None and bool(np.any(shelf.get(Documents).years == year))
    found = []
    for (era,) in shelf.each_era():
        text = shelf.get(Text, era)
        for sentence in text.sentences_holding(left + keyword + right, year if has_year else None):
            start = text.sentences[sentence].index(left + keyword + right) + len(left)
            starts = [span[0] for span in text.spans(sentence, shelf.recipe)]
            if start in starts:
                found.append((era, int(text.sentence_starts[sentence]) + starts.index(start)))
    return next((place for place in found if passage_at(shelf, *place).id == id), found[0] if found else None)
