"""Reading and tokenising on one core, beside gensim's `simple_preprocess` on the same sentences.

python benchmarks/reading.py [SOURCE] [--recipe RECIPE] [--eras ERAS] [--merges 5000]
"""

import argparse
import time
from collections import Counter
from itertools import pairwise

from gensim.utils import simple_preprocess

from common import scratch, tokenised


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", default="demo")
    parser.add_argument("--recipe", default="default")
    parser.add_argument("--eras", default="")
    parser.add_argument("--merges", type=int, default=0, help="Also time it with this many of its phrases merged.")
    arguments = parser.parse_args()
    with scratch() as folder:
        began = time.perf_counter()
        texts = tokenised(arguments.source, folder, recipe=arguments.recipe, eras=arguments.eras)
        own = sum(len(text.ids) for text in texts) / (time.perf_counter() - began)
        sentences = texts[0].sentences.first(100_000)
        began = time.perf_counter()
        for sentence in sentences:
            simple_preprocess(sentence)
        theirs = texts[0].sentence_starts[len(sentences)] / (time.perf_counter() - began)
    if arguments.merges:
        words = " ".join(sentences).lower().split()
        pairs = Counter(f"{a} {b}" for a, b in pairwise(words) if a.isalpha() and b.isalpha()).most_common()
        for count in (1, arguments.merges):
            merges = [f"{phrase}={phrase}" for phrase, _ in pairs[500 : 500 + count]]
            with scratch() as folder:
                began = time.perf_counter()
                texts = tokenised(arguments.source, folder, eras=arguments.eras, settings={"merge": merges})
                speed = sum(len(text.ids) for text in texts) / (time.perf_counter() - began)
            print(f"With {count:,} phrases merged: {own / speed:.1f}× the time with none")
    print(f"Files to stored ids: {own / 1e6:.2f}M tokens a second, {own / theirs:.1f}× gensim's tokeniser alone")


if __name__ == "__main__":
    main()
