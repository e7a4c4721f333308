"""How each word with a vector is used in one era: by year, by its heaviest unit, and in its commonest phrases."""

from collections.abc import Callable

import numpy as np

from ...cache.stages import StageWriter
from ..corpus.tokens.spelling import is_lexical
from ..ranges import batches
from .index import Index
from .tokens import CHUNK, UNDATED, EraText

PHRASES = 5

# The commonest words make a phrase only if it is far above chance: "climate change", but not "of energy".
_COMMONEST, _TIMES_CHANCE = 80, 100


def write_usage(stage: StageWriter, text: EraText, index: Index, min_count: int, tick: Callable[[], None]) -> None:
    words, ids = text.frequent(min_count), text.ids[:]
    least_share = _TIMES_CHANCE * text.counts / len(ids)  # of a word's uses, for each possible partner
    least_share[min(_COMMONEST, words // 50) :] = 0
    partners = np.array([is_lexical(word) for word in text.words.first()]) & (least_share < 1)
    begins_sentence = np.zeros(len(ids) + 1, bool)
    begins_sentence[text.sentence_starts] = True
    top_unit, phrases = np.zeros((words, 1, 2), np.int64), np.zeros((words, PHRASES, 2), np.int64)
    for first, end in batches(index.starts[: words + 1], CHUNK // 2):
        tick()
        positions = index.positions[index.starts[first] : index.starts[end]].astype(np.int64)
        owners = np.repeat(np.arange(first, end), text.counts[first:end])
        _keep_commonest(top_unit, *_tally(owners, text.units[text.documents_at(positions)]))
        before, after = ids[positions - 1], ids[np.minimum(positions + 1, len(ids) - 1)]
        left, right = partners[before] & ~begins_sentence[positions], partners[after] & ~begins_sentence[positions + 1]
        whose, codes, counts = _tally(np.r_[owners[left], owners[right]], np.r_[2 * before[left], 2 * after[right] + 1])
        telling = counts >= least_share[codes // 2] * text.counts[whose]
        _keep_commonest(phrases, whose[telling], codes[telling], counts[telling])
    stage["phrases"] = phrases.astype(np.uint32)  # [word, phrase]: 2 × the partner + 1 if it follows; the count
    stage["top_unit"] = top_unit[:, 0].astype(np.uint32)  # [word]: the unit; its uses of the word
    stage["unit_tokens"] = np.bincount(text.units, np.diff(text.document_starts)).astype(np.int64)
    stage.lines("unit_names").extend(text.stage.lines("unit_names").first())
    _write_years(stage, text, words)


def _tally(owners: np.ndarray, items: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each distinct owner and item, with how often they come together."""
    keys, counts = np.unique(owners << 32 | items, return_counts=True)
    return keys >> 32, keys & 0xFFFFFFFF, counts


def _keep_commonest(table: np.ndarray, owners: np.ndarray, items: np.ndarray, counts: np.ndarray) -> None:
    """Fill table[owner] with that owner's commonest items and their counts."""
    order = np.argsort((owners << 32) - counts, kind="stable")
    owners = owners[order]
    places = np.arange(len(order)) - np.searchsorted(owners, owners)
    kept = places < table.shape[1]
    table[owners[kept], places[kept]] = np.column_stack([items[order[kept]], counts[order[kept]]])


def _write_years(stage: StageWriter, text: EraText, words: int) -> None:
    years = np.unique(text.years[text.years != UNDATED])
    counts, tokens = np.zeros((words, len(years)), np.int64), np.zeros(len(years), np.int64)
    for column, year in enumerate(years):
        start, end = text.document_starts[np.searchsorted(text.years, [year, year + 1])]
        tokens[column] = end - start
        for at in range(start, end, CHUNK):
            counts[:, column] += np.bincount(text.ids[at : min(end, at + CHUNK)], minlength=words)[:words]
    stage["years"], stage["year_tokens"], stage["year_counts"] = years, tokens, counts.astype(np.uint32)
