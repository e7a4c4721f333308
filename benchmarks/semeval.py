"""Score a study's first and last eras against a gold file of SemEval-2020 Task 1.

python benchmarks/semeval.py STUDY truth/graded.txt

A gold file has a word and a number on each line. Graded scores get Spearman's correlation, and binary ones the
accuracy of the verdict `moved`. Build the study with --set tokens=given, so that `attack_nn` stays one word.
"""

import argparse
from pathlib import Path

import numpy as np

from semdrift_tui import SemdriftError, open_study
from semdrift_tui.engine.answers.change import Change
from semdrift_tui.engine.answers.ranking import MEASURES
from semdrift_tui.engine.files.opening import read_lines
from semdrift_tui.engine.measures.agreement import spearman
from semdrift_tui.engine.wording import shown


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study")
    parser.add_argument("gold", type=Path)
    arguments = parser.parse_args()
    study = open_study(arguments.study)
    gold = {word: float(score) for word, score in map(str.split, read_lines(arguments.gold))}
    changes: dict[str, Change] = {}
    for word in gold:
        try:
            changes[word] = study.change(word)
        except SemdriftError:
            print(f"not in the study: {word}")
    if set(gold.values()) <= {0, 1}:
        right = sum((word in changes and changes[word].verdict == "moved") == gold[word] for word in gold)
        print(f"accuracy of `moved`: {right / len(gold):.3f} on {len(gold)} words")
        return
    for measure in MEASURES:
        pairs = [(score, gold[word]) for word in changes if (score := getattr(changes[word], measure)) is not None]
        correlation = spearman(*np.reshape(pairs, (-1, 2)).T)
        print(f"{measure}: Spearman {shown(correlation)} on {len(pairs)} of {len(gold)} words")


if __name__ == "__main__":
    main()
