"""What a user asks about: a word, a phrase, alternatives as in liberty|freedom, or a prefix as in minist*."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...errors import SemdriftError, UsageError
from ..corpus.tokens.spelling import search_key
from ..ranges import spans
from ..stages.index import Index
from ..stages.shelf import Shelf
from ..stages.text import Text, tokeniser_for
from ..stages.uses import Hits, positions_of
from ..stages.vocabulary import Vocabulary
from .lookup import lookup, require

MOST_WORDS = 100  # typed in one query

_PUNCTUATION = ',.;:!?()"“”«»„'


class Slot(NamedTuple):
    """One place in a phrase."""

    text: str
    words: tuple[int, ...]  # any of which may stand there, the commonest first


Phrase = tuple[Slot, ...]


@dataclass(frozen=True)
class Query:
    alternatives: tuple[Phrase, ...]

    @property
    def text(self) -> str:
        """The same however it was typed."""
        return "|".join(sorted(" ".join(slot.text for slot in phrase) for phrase in self.alternatives))

    @property
    def word(self) -> int | None:
        """If it is one plain word, which alone can have a vector."""
        words = [word for phrase in self.alternatives for slot in phrase for word in slot.words[:2]]
        return words[0] if len(words) == 1 else None

    @property
    def has_phrases(self) -> bool:
        return any(len(phrase) > 1 for phrase in self.alternatives)


def word_query(shelf: Shelf, word: int) -> Query:
    return Query(((Slot(shelf.get(Vocabulary).words[word], (word,)),),))


def parse_query(shelf: Shelf, typed: str) -> Query:
    """A word that the study has is that word, whatever signs it holds."""
    if (word := lookup(shelf, typed := str(typed))) is not None:
        return word_query(shelf, word)
    parts = [_pieces(shelf, part) for part in typed.split("|") if part.strip(_PUNCTUATION + " ")]
    if sum(map(len, parts)) > MOST_WORDS:
        raise UsageError(f"A query can hold {MOST_WORDS} words; shorten it, or use a prefix as in minist*.")
    if not parts:
        raise UsageError("The query is empty; give a word, a phrase, alternatives as in a|b, or a prefix as in a*.")
    return Query(tuple(dict.fromkeys(tuple(_slots(shelf, pieces)) for pieces in parts)))


def _pieces(shelf: Shelf, typed: str) -> list[str]:
    """Cut as the corpus was, so that l'eau is two words here too."""
    pieces = []
    for piece in typed.split():
        stem = piece.rstrip("*")
        is_one = (
            lookup(shelf, piece) is not None or lookup(shelf, stem) is not None or (stem.isascii() and stem.isalnum())
        )
        words = [] if is_one else [stem[start:end] for start, end in tokeniser_for(shelf.recipe).locate(stem)]
        pieces += [*words[:-1], words[-1] + piece[len(stem) :]] if words else [piece]
    return pieces


def _slots(shelf: Shelf, pieces: list[str]) -> Iterator[Slot]:
    """A phrase that the recipe merges is one word of the text."""
    pieces = [piece for piece in pieces if piece.strip(_PUNCTUATION) or lookup(shelf, piece) is not None]
    while pieces:
        lengths = range(len(pieces), 1, -1)
        length = next((n for n in lengths if shelf.speller.plain(" ".join(pieces[:n])) in shelf.speller.merges), 1)
        yield _slot(shelf, " ".join(pieces[:length]))
        pieces = pieces[length:]


def _slot(shelf: Shelf, piece: str) -> Slot:
    vocabulary = shelf.get(Vocabulary)
    if not piece.endswith("*") or lookup(shelf, piece) is not None:
        word = require(shelf, piece)
        return Slot(vocabulary.words[word], (word,))
    if not (start := shelf.speller.plain(shelf.speller.respelled(piece.rstrip("*")))):
        raise UsageError("A * needs letters before it, as in minist*.")
    if not (words := vocabulary.keys.find(f"\n{search_key(start)}")):
        raise SemdriftError(f"No word in this study begins with '{start}'.")
    return Slot(f"{start}*" if len(words) > 1 else vocabulary.words[words[0]], tuple(words))


def counts_of(shelf: Shelf, query: Query) -> list[int]:
    """In each era. Only a phrase needs the text."""
    if query.has_phrases:
        return list(map(len, hits_of(shelf, query).positions))
    return shelf.get(Vocabulary).counts[_words(query)].sum(axis=0).tolist()


def hits_of(shelf: Shelf, query: Query) -> Hits:
    """Where two alternatives begin at one place, the longer counts."""
    if reason := shelf.why_not(Text):
        raise SemdriftError(f"Passages and phrases are unavailable: {reason}.")
    if query.word is not None:
        return Hits(positions_of(shelf, query.word))
    if not query.has_phrases:
        return Hits([_any_of(shelf, era, _words(query)) for (era,) in shelf.each_era()])
    positions, lengths = [], []
    longest_first = sorted(query.alternatives, key=len, reverse=True)
    for (era,) in shelf.each_era():
        found = [phrase_starts(shelf, era, phrase) for phrase in longest_first]
        starts, sizes = np.concatenate(found), np.repeat(list(map(len, longest_first)), list(map(len, found)))
        if len(found) > 1:
            starts, first = np.unique(starts, return_index=True)
            sizes = sizes[first]
        positions.append(starts)
        lengths.append(sizes)
    return Hits(positions, lengths)


def _words(query: Query) -> np.ndarray:
    return np.unique(np.concatenate([phrase[0].words for phrase in query.alternatives]))


def _local(shelf: Shelf, era: int, words: np.ndarray | tuple[int, ...]) -> np.ndarray:
    """Those that the era has, as its text numbers them."""
    local = shelf.get(Vocabulary).local_ids(era, np.asarray(words))
    return local[local >= 0]


def _any_of(shelf: Shelf, era: int, words: np.ndarray | tuple[int, ...]) -> np.ndarray:
    index, local = shelf.get(Index, era), _local(shelf, era, words)
    if len(local) == 1:
        return index.of(local[0])
    return np.sort(index.positions[:][spans(index.starts[local], index.starts[local + 1])])


def phrase_starts(shelf: Shelf, era: int, phrase: Phrase) -> np.ndarray:
    """Found from its rarest word. A phrase never crosses the end of a sentence."""
    text, local = shelf.get(Text, era), [_local(shelf, era, slot.words) for slot in phrase]
    rarest, *others = np.argsort([text.counts[words].sum() for words in local]).tolist()
    starts = _any_of(shelf, era, phrase[rarest].words).astype(np.int64) - rarest
    for place in others:
        fits = np.zeros(len(text.counts), bool)
        fits[local[place]] = True
        starts = starts[fits[text.ids[:].take(starts + place, mode="clip")]]
    starts = starts[starts >= 0]
    return starts[starts + len(phrase) <= text.sentence_starts[text.sentences_at(starts) + 1]].astype(np.uint32)


def forms_of(shelf: Shelf, phrase: Phrase, most: int) -> list[tuple[Query, list[int]]]:
    """The commonest ways in which the text fills the phrase's last place, each with its count in every era."""
    vocabulary, words = shelf.get(Vocabulary), np.array(phrase[-1].words)
    counts = vocabulary.counts[words].astype(np.int64)
    for (era,) in shelf.each_era() if len(phrase) > 1 else ():
        last = shelf.get(Text, era).ids[:][phrase_starts(shelf, era, phrase) + (len(phrase) - 1)]
        counts[:, era] = np.bincount(vocabulary.era_ids(era)[last], minlength=len(vocabulary.words))[words]
    rows = [row for row in np.argsort(-counts.sum(axis=1), kind="stable")[:most].tolist() if counts[row].any()]
    endings = (word_query(shelf, int(words[row])).alternatives[0] for row in rows)
    return [(Query(((*phrase[:-1], *end),)), counts[row].tolist()) for end, row in zip(endings, rows, strict=True)]
