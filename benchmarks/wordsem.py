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
from semdrift_tui.engine.answers.choices import Choices
from semdrift_tui.engine.answers.sorting import Sorting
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


def balanced_accuracy(study: Study, lemma: str, uses: Uses, tags: np.ndarray, random: np.random.Generator) -> float:
    """Five random uses of each sense are tagged, and the rest are judged."""
    senses, worked = np.unique(tags), study.answers.worked(lemma)
    given = np.concatenate([random.choice(np.flatnonzero(tags == sense), 5, replace=False) for sense in senses])
    taught = {uses.at(use): str(tags[use]) for use in given}
    sorting = Sorting(worked.found.shelf, worked.sample, Choices(), taught)
    rest = np.setdiff1d(np.arange(uses.size), given)
    guesses = np.array([sorting.name_of(sense) for sense in sorting.sort(uses.take(rest))[0]])
    return float(np.mean([np.mean(guesses[tags[rest] == sense] == str(sense)) for sense in senses]))


def main() -> None:
    study, random = open_study(sys.argv[1]), np.random.default_rng(0)
    scores = np.array(
        [
            (
                adjusted_rand(study.answers.worked(lemma).sorting.sort(uses)[0], tags),
                np.mean([balanced_accuracy(study, lemma, uses, tags, random) for _ in range(5)]),
                1 / len(set(tags)),
            )
            for lemma, uses, tags in ambiguous_lemmas(study)
        ]
    )
    print(f"{len(scores)} lemmas")
    for name, own in zip(
        ("Adjusted Rand index", "Five tags a sense: balanced accuracy", "Chance"), scores.T, strict=True
    ):
        print(f"{name}: {own.mean():.3f} ± {own.std() / len(own) ** 0.5:.3f}")


if __name__ == "__main__":
    main()
