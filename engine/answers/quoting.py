"""A use as a person reads it, and finding it again when the study has been rebuilt or recut."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...cache.fingerprint import fingerprint
from ..stages.shelf import Shelf
from ..stages.text import Text
from ..stages.uses import Hits, Spot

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


def passage_at(shelf: Shelf, spot: Spot, context: int = 0) -> Passage:
    """With `context` more sentences on each side, as far as the document goes."""
    text = shelf.get(Text, spot.era)
    sentence, document = text.sentence_at(spot.position), text.document_at(spot.position)
    own, details, in_document = text.sentences[sentence], text.details(document), text.sentences_of(document)
    tokens = text.spans(sentence, shelf.recipe)[spot.position - text.sentence_starts[sentence] :][: spot.length]
    start, end = tokens[0][0], tokens[-1][1]
    before = [text.sentences[other] for other in range(max(in_document.start, sentence - context), sentence)]
    after = [text.sentences[other] for other in range(sentence + 1, min(in_document.stop, sentence + 1 + context))]
    return Passage(
        id=f"{_document_id(text, document)}-{fingerprint(own, start, sentence - in_document.start)[:8]}",
        era=shelf.names[spot.era],
        year=details.year,
        date=details.date,
        unit=details.author or details.source,
        source=details.source,
        left=" ".join([*before, own[:start]]),
        keyword=own[start:end],
        right=" ".join([own[end:], *after]),
    )


def _document_id(text: Text, document: int) -> str:
    """It begins with a letter, so that no spreadsheet takes it for a number or a date."""
    details, sentences = text.details(document), text.sentences_of(document)
    ends = text.sentences[sentences[0]], text.sentences[sentences[-1]]
    return "u" + fingerprint(details.year, details.author, *ends)[:6]


def spots_by_id(shelf: Shelf, hits: Hits, ids: Collection[str]) -> dict[str, Spot]:
    """Those of the passages that the study has."""
    documents, found = {id.partition("-")[0] for id in ids}, {}
    for era, positions in enumerate(hits.positions):
        text, in_document = shelf.get(Text, era), defaultdict[int, list[int]](list)
        for document, position in zip(text.documents_at(positions).tolist(), positions.tolist(), strict=True):
            in_document[document].append(position)
        for document, own in in_document.items():
            if _document_id(text, document) in documents:
                spots = (spot for position in own if (spot := hits.spot(era, position)))
                found |= {passage_at(shelf, spot).id: spot for spot in spots}
    return {id: found[id] for id in ids if id in found}


def bookmark(shelf: Shelf, spot: Spot) -> Bookmark:
    """It holds the words themselves. The position is only a short cut, for as long as the era's text is the same."""
    return bookmark_of(passage_at(shelf, spot)) | {"at": [shelf.key(Text, spot.era), spot.position]}


def bookmark_of(passage: Passage) -> Bookmark:
    return {
        "id": passage.id,
        "year": passage.year,
        "unit": passage.unit,
        "left": passage.left[-_KEPT:],
        "keyword": passage.keyword,
        "right": passage.right[:_KEPT],
    }


def as_remembered(mark: Bookmark) -> Passage:
    """For a use whose text is gone."""
    date = "" if mark["year"] is None else str(mark["year"])
    return Passage(mark["id"], "", mark["year"], date, mark["unit"], "", mark["left"], mark["keyword"], mark["right"])


def find_again(shelf: Shelf, hits: Hits, mark: Bookmark) -> Spot | None:
    """None if the study has no such text, or the word is no longer read there."""
    key, position = mark.get("at", ("", 0))
    if (era := shelf.derived(_eras_by_key).get(key)) is not None:
        return hits.spot(era, position)
    found = shelf.derived(_search, *(mark[key] for key in ("id", "year", "unit", "left", "keyword", "right")))
    return found and hits.spot(found.era, found.position)


def _eras_by_key(shelf: Shelf) -> dict[str, int]:
    return {shelf.key(Text, era): era for (era,) in shelf.each_era()}


def _search(shelf: Shelf, id: str, year: int | None, unit: str, left: str, keyword: str, right: str) -> Spot | None:
    """The very use; else the same words by the same author, or in the only place of that year that has them.

    So it follows a corrected date, an edit elsewhere in the document or a renamed file, and not another's quotation.
    """
    for within in dict.fromkeys([year, None]) if keyword else ():  # its own year first, which is quick
        found = {spot: passage_at(shelf, spot) for spot in _holding(shelf, left, keyword, right, within)}
        likeliest = [
            *(spot for spot, passage in found.items() if passage.id == id),
            *(spot for spot, passage in found.items() if passage.unit == unit),
            *(found if len(found) == 1 and within == year else ()),
        ]
        if likeliest:
            return likeliest[0]
    return None


def _holding(shelf: Shelf, left: str, keyword: str, right: str, year: int | None) -> list[Spot]:
    found = []
    for (era,) in shelf.each_era():
        text = shelf.get(Text, era)
        for sentence in text.sentences_holding(left + keyword + right, year):
            start = text.sentences[sentence].index(left + keyword + right) + len(left)
            tokens = np.flatnonzero([span[0] == start for span in text.spans(sentence, shelf.recipe)])
            found += [Spot(era, int(text.sentence_starts[sentence] + token)) for token in tokens]
    return found
