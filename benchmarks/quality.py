"""Word-similarity scores of the native trainer beside gensim's, on a corpus's last era, over three seeds.

python benchmarks/quality.py SOURCE --eras 2013-2014,2015-2024 [--pairs men.txt]

WordSim-353 comes with gensim. A file of pairs has two words and a score on each line.
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from gensim.test.utils import datapath
from scipy.stats import spearmanr

import peer
from common import scratch, tokenised, write_tokens
from semdrift_tui.engine.measures.alignment import normalised
from semdrift_tui.engine.plan.recipe import RECIPES, Recipe
from semdrift_tui.engine.plan.settings import values
from semdrift_tui.engine.stages.text import Text
from semdrift_tui.engine.training import native


def score(vectors: dict[str, np.ndarray], path: Path) -> float:
    rows = [line.lower().split() for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
    known = [(vectors[a] @ vectors[b], float(rating)) for a, b, rating in rows if a in vectors and b in vectors]
    return spearmanr(known).statistic


def scores(text: Text, tokens: Path, files: list[Path], trainer: str, recipe: Recipe) -> list[float]:
    words = text.words.first(text.frequent(recipe.min_count))
    if trainer == "native":
        vectors = native.train(text.material(recipe.min_count), recipe, recipe.seed, lambda _: None)
    else:
        vectors = peer.train(tokens, values(recipe), workers=1)[0][words]
    return [score(dict(zip(words, normalised(vectors), strict=True)), path) for path in files]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    parser.add_argument("--eras", default="")
    parser.add_argument("--pairs", type=Path, nargs="*", default=[])
    arguments = parser.parse_args()
    files = [Path(datapath("wordsim353.tsv")), *arguments.pairs]
    with scratch() as folder, ThreadPoolExecutor(2) as pool:
        text = tokenised(arguments.source, folder, eras=arguments.eras, recipe="speeches")[-1]
        measure = partial(scores, text, write_tokens(text, folder / "tokens.txt"), files)
        print(f"{len(text.ids):,} tokens; Spearman on {', '.join(path.name for path in files)}")
        for model in ("word2vec", "fasttext"):
            for trainer in ("native", "gensim"):
                recipes = [replace(RECIPES["speeches"], model=model, seed=seed) for seed in (1, 2, 3)]
                means = np.mean(list(pool.map(partial(measure, trainer), recipes)), axis=0)
                print(f"  {model} {trainer}: {means.round(3)}", flush=True)


if __name__ == "__main__":
    main()
