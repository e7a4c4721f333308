"""The contexts that feed every q, worked out again from the corpus's own words with plain loops."""

from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
import pytest

from corpora import QUICK, documents, shelf_of, write_table
from semdrift_tui import build
from semdrift_tui.engine.stages.space import Control
from semdrift_tui.engine.stages.vocabulary import Vocabulary


def context_vectors(study, rows):
    counts = Counter(word for row in rows for word in row["text"].lower().replace(".", "").split())
    control, words, summed = shelf_of(study).get(Control, 0), shelf_of(study).get(Vocabulary).words, defaultdict(float)
    for era in range(len(study.eras)):
        for word, vector in zip(control.ids(era), control.mean(era)[:], strict=True):
            summed[words[word]] += vector.astype(float)
    return {
        word: vector / np.linalg.norm(vector) * 0.001 / (0.001 + counts[word] / counts.total())
        for word, vector in summed.items()
    }


def witness(word, text, vectors, window):
    around, uses = [], 0
    for sentence in (part.split() for part in text.lower().split(".")):
        for place in (place for place, token in enumerate(sentence) if token == word):
            uses += 1
            near = sentence[max(0, place - window) : place + window + 1]
            around += [vectors[token] for token in near if token != word and token in vectors]
    return sum(around) / sum(map(np.linalg.norm, around)), uses**0.5


def statistic(u, w, first):
    pooled = np.average(u, axis=0, weights=w)
    means = [np.average(u[era], axis=0, weights=w[era]) for era in (first, ~first)]
    spreads = [w[era] ** 2 @ ((u[era] - pooled) ** 2).sum(axis=1) / w[era].sum() ** 2 for era in (first, ~first)]
    return ((means[0] - means[1]) ** 2).sum() / sum(spreads)


def test_p_is_that_of_every_arrangement_of_the_authors(home):
    rows = [row for row in documents(per_era=10) if not 1940 <= row["year"] < 1980]
    study = build(write_table(home / "a.csv", rows), eras="1900-1939,1980-", settings=QUICK | {"window": 3})
    vectors, texts = context_vectors(study, rows), defaultdict(str)
    for row in rows:
        texts[row["author"]] += row["text"]
    for word in ("mouse", "bread", "harp", "ship", "the"):
        u, w = map(np.array, zip(*(witness(word, text, vectors, 3) for text in texts.values()), strict=True))
        scores = np.array([statistic(u, w, np.isin(range(10), first)) for first in combinations(range(10), 5)])
        assert study.change(word).p == pytest.approx(np.mean(scores >= scores[0] * (1 - 1e-9)), abs=0.009)
    assert study.change("mouse").p == pytest.approx(2 / 252, rel=1e-4)
