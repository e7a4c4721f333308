"""Reading and tokenising on one core, beside gensim's `simple_preprocess` on the same sentences.

python benchmarks/reading.py [SOURCE] [--recipe RECIPE]
"""

import argparse
import time

from gensim.utils import simple_preprocess

from common import scratch, tokenised


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", default="demo")
    parser.add_argument("--recipe", default="default")
    arguments = parser.parse_args()
    with scratch() as folder:
        began = time.perf_counter()
        texts = tokenised(arguments.source, folder, recipe=arguments.recipe)
        own = sum(len(text.ids) for text in texts) / (time.perf_counter() - began)
        sentences = texts[0].sentences.first(100_000)
        began = time.perf_counter()
        for sentence in sentences:
            simple_preprocess(sentence)
        theirs = texts[0].sentence_starts[len(sentences)] / (time.perf_counter() - began)
    print(f"Files to stored ids: {own / 1e6:.2f}M tokens a second, {own / theirs:.1f}× gensim's tokeniser alone")


if __name__ == "__main__":
    main()
