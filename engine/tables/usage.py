"""How each word with a vector is used in one era: by year, by its heaviest unit, and in its commonest phrases."""

from collections.abc import Callable

import numpy as np

from ...cache.stages import StageWriter
from ..corpus.spelling import is_lexical
from ..corpus.text import CHUNK, UNDATED, EraText, batches
from .index import Index

PHRASES = 5

_FUNCTION_WORDS = 80  # at most; so many of the commonest words make no phrase ("of energy")


def write_usage(stage: StageWriter, text: EraText, index: Index, min_count: int, tick: Callable[[], None]) -> None:
    words, ids = text.frequent(min_count), text.ids[:]
    partners = np.array([is_lexical(word) for word in text.words.first()])
    partners[: min(_FUNCTION_WORDS, words // 50)] = False
    begins_sentence = np.zeros(len(ids) + 1, bool)
    begins_sentence[text.sentence_starts] = True
    top_unit, phrases = np.zeros((words, 1, 2), np.int64), np.zeros((words, PHRASES, 2), np.int64)
    for first, end in batches(index.starts[: words + 1], CHUNK // 2):
        tick()
        positions = index.positions[index.starts[first] : index.starts[end]].astype(np.int64)
        owners = np.repeat(np.arange(first, end), text.counts[first:end])
        _keep_commonest(top_unit, owners, text.units[text.documents_at(positions)])
        before, after = ids[positions - 1], ids[np.minimum(positions + 1, len(ids) - 1)]
        left, right = partners[before] & ~begins_sentence[positions], partners[after] & ~begins_sentence[positions + 1]
        _keep_commonest(phrases, np.r_[owners[left], owners[right]], np.r_[2 * before[left], 2 * after[right] + 1])
    stage["phrases"] = phrases.astype(np.uint32)  # [word, phrase]: 2 × the partner + 1 if it follows; the count
    stage["top_unit"] = top_unit[:, 0].astype(np.uint32)  # [word]: the unit; its uses of the word
    stage["unit_tokens"] = np.bincount(text.units, np.diff(text.document_starts)).astype(np.int64)
    stage.lines("unit_names").extend(text.stage.lines("unit_names").first())
    _write_years(stage, text, words)


def _keep_commonest(table: np.ndarray, owners: np.ndarray, items: np.ndarray) -> None:
    """Fill table[owner] with that owner's commonest items and their counts."""
    keys, counts = np.unique(owners << 32 | items, return_counts=True)
    order = np.argsort(keys >> 32 << 32 | (1 << 32) - 1 - counts, kind="stable")
    owners = keys[order] >> 32
    places = np.arange(len(order)) - np.searchsorted(owners, owners)
    kept = places < table.shape[1]
    table[owners[kept], places[kept]] = np.column_stack([keys[order[kept]] & 0xFFFFFFFF, counts[order[kept]]])


def _write_years(stage: StageWriter, text: EraText, words: int) -> None:
    years = np.unique(text.years[text.years != UNDATED])
    counts, tokens = np.zeros((words, len(years)), np.int64), np.zeros(len(years), np.int64)
    for column, year in enumerate(years):
        start, end = text.document_starts[np.searchsorted(text.years, [year, year + 1])]
        tokens[column] = end - start
        for at in range(start, end, CHUNK):
            counts[:, column] += np.bincount(text.ids[at : min(end, at + CHUNK)], minlength=words)[:words]
    stage["years"], stage["year_tokens"], stage["year_counts"] = years, tokens, counts.astype(np.uint32)
