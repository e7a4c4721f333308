"""Every word of the study, numbered from the most frequent, with its count in each era."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
from xxhash import xxh3_64_intdigest

from ...cache.arrays import Lines
from ...cache.stages import Stage, StageWriter
from ..corpus.tokens.spelling import is_lexical, search_key
from .tokens import EraText


def _disguised(masked: str) -> int:
    return xxh3_64_intdigest(search_key(masked).encode(errors="replace"))


def write_vocabulary(stage: StageWriter, texts: Sequence[EraText]) -> None:
    totals, masked = Counter[str](), Counter[int]()
    for text in texts:
        totals.update(dict(zip(text.words.first(), text.counts.tolist(), strict=True)))
        for form, count in text.masked.items():
            masked[_disguised(form)] += count
    words = sorted(sorted(totals), key=totals.__getitem__, reverse=True)
    index = {word: number for number, word in enumerate(words)}
    counts = np.zeros((len(words), len(texts)), np.uint32)
    for era, text in enumerate(texts):
        stage[f"ids-{era}"] = ids = np.array([index[word] for word in text.words.first()], np.int32)
        counts[ids, era] = text.counts
    stage.lines("words").extend(words)
    stage.lines("keys").extend([search_key(word) for word in words])
    stage["masked"] = np.array(list(masked), np.uint64)
    stage["masked_counts"] = np.array(list(masked.values()), np.int64)
    stage["counts"], stage["lexical"] = counts, np.array([is_lexical(word) for word in words])


class Vocabulary:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self.words = stage.lines("words")
        self.counts = stage["counts"]  # [word, era]
        self.id_of = lru_cache(maxsize=4096)(self._look_up)

    @property
    def lexical(self) -> np.ndarray:
        return self._stage["lexical"][:]

    def era_ids(self, era: int) -> np.ndarray:
        """For each id in the era's text, the word's id here."""
        return self._stage[f"ids-{era}"][:]

    def local_id(self, word: int, era: int) -> int | None:
        found = np.flatnonzero(self.era_ids(era) == word)
        return int(found[0]) if len(found) else None

    def _look_up(self, word: str) -> int | None:
        return next(iter(self.words.find(f"\n{word}\n", 1)), None) if word and "\n" not in word else None

    def ids_of(self, words: list[str]) -> np.ndarray:
        """For many words, all known."""
        return np.array([self._index[word] for word in words], np.int32)

    @cached_property
    def _index(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words.first())}

    @cached_property
    def keys(self) -> Lines:
        return self._stage.lines("keys")

    @cached_property
    def common_keys(self) -> list[str]:
        """Those worth offering for a typo."""
        return self.keys.first(100_000)

    def times_masked(self, word: str) -> int:
        if "masked" not in self._stage:
            return 0
        return int(self._stage["masked_counts"][:][self._stage["masked"][:] == np.uint64(_disguised(word))].sum())
