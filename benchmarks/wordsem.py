"""The proposed senses against the `WordSem` tags that the annotators of the Digital Corpus of Sanskrit gave.

python benchmarks/wordsem.py STUDY     (built from its CoNLL-U files with --field lemma --set tokens=given)

A lemma is scored if two of its senses have 15 tags and a tenth of its tags each, on the uses of such senses.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from semdrift_tui import Study, open_study
from semdrift_tui.engine.stages.shelf import Shelf
from semdrift_tui.engine.stages.text import Text
from semdrift_tui.engine.stages.uses import Uses, uses_at


def adjusted_rand(a: np.ndarray, b: np.ndarray) -> float:
    """How far two groupings agree on which pairs belong together: 0 by chance, 1 wholly (Hubert and Arabie 1985)."""

    def pairs(*labels: np.ndarray) -> float:
        sizes = np.unique(np.column_stack(labels), axis=0, return_counts=True)[1]
        return float(np.sum(sizes * (sizes - 1) / 2))

    expected = pairs(a) * pairs(b) / pairs(np.zeros_like(a))
    return (pairs(a, b) - expected) / ((pairs(a) + pairs(b)) / 2 - expected)


def read_tags(study: Study) -> dict[str, list[tuple[int, int, int]]]:
    """For each lemma, the era, position and tag of each tagged use."""
    shelf, tagged = Shelf.of(study.manifest), defaultdict(list)
    for (era,) in shelf.each_era():
        text = shelf.get(Text, era)
        words = text.words.first()
        for document, (start, end) in enumerate(zip(text.document_starts, text.document_starts[1:], strict=False)):
            lines = (study.manifest.plan.source.path / text.details(document).source).read_text("utf-8").splitlines()
            rows = [line for line in lines if re.match(r"\d+\t", line)]
            for position, row in enumerate(rows if len(rows) == end - start else [], start):
                if tag := re.search(r"WordSem=(\d+)", row):
                    tagged[words[text.ids[position]]].append((era, position, int(tag[1])))
    return tagged


def ambiguous_lemmas(study: Study) -> Iterator[tuple[str, Uses, np.ndarray]]:
    shelf = Shelf.of(study.manifest)
    for lemma, found in read_tags(study).items():
        counts = Counter(tag for _, _, tag in found)
        senses = [tag for tag, count in counts.items() if count >= max(15, len(found) / 10)]
        if len(senses) > 1:
            eras, positions, tags = np.array([use for use in found if use[2] in senses]).T
            yield lemma, uses_at(shelf, {era: positions[eras == era] for (era,) in shelf.each_era()}), tags


def main() -> None:
    study = open_study(sys.argv[1])
    scores = [
        adjusted_rand(study.answers.senses(lemma).sorting.sort(uses)[0], tags)
        for lemma, uses, tags in ambiguous_lemmas(study)
    ]
    print(
        f"{len(scores)} lemmas: adjusted Rand index {np.mean(scores):.3f} ± {np.std(scores) / len(scores) ** 0.5:.3f}"
    )


if __name__ == "__main__":
    main()
