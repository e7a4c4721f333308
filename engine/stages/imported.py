"""Vectors trained elsewhere, as a finished training stage."""

import unicodedata
from importlib.util import find_spec

import numpy as np

from ...cache.stages import StageWriter
from ...errors import SemdriftError
from ..files.opening import SourceFile, open_bytes, split_name

MOST_WORDS, MOST_DIMENSIONS = 500_000, 4096

# Such files give no counts, only an order from the most frequent word. Counts that keep this order and pass every
# threshold let the rest of a build run unchanged; the study is marked as uncounted and never shows them.
_STAND_IN_COUNT = 2_000_000_000


def write_imported(stage: StageWriter, file: SourceFile, encoding: str) -> None:
    """The stage serves as the era's vectors, and as the word list of its text."""
    if not find_spec("gensim"):
        raise SemdriftError("Reading vectors needs gensim, which is not installed; use Python 3.11 to 3.13.")
    from gensim.models import KeyedVectors

    with open_bytes(file) as stream:
        shape = stream.readline(100).split()
        if len(shape) != 2 or not all(number.isdigit() for number in shape):
            raise SemdriftError(
                f"{file.name} is not in word2vec format; its first line must give words and dimensions."
            )
        if int(shape[0]) > MOST_WORDS or int(shape[1]) > MOST_DIMENSIONS:
            raise SemdriftError(
                f"{file.name} is over the limit of {MOST_WORDS:,} words or {MOST_DIMENSIONS:,} dimensions; "
                "save only the most frequent words."
            )
        numbers = stream.read(400).partition(b" ")[2][: 2 * int(shape[1])]
        binary = split_name(file.name)[1] == ".bin" or bool(numbers.strip(b"0123456789.eE+- "))
        loaded = KeyedVectors.load_word2vec_format(file.path, binary=binary, encoding=encoding or "utf8")
    if not np.isfinite(loaded.vectors).all():
        raise SemdriftError(f"{file.name} holds values that are not numbers; export the vectors again.")
    rows: dict[str, int] = {}
    for row in np.flatnonzero(loaded.vectors.any(axis=1)).tolist():  # zeros stand for a word that the era lacks
        rows.setdefault(unicodedata.normalize("NFC", str(loaded.index_to_key[row])).replace("\n", " "), row)
    stage.lines("words").extend(list(rows))
    stage["counts"] = _STAND_IN_COUNT - np.arange(len(rows))
    stage["vectors"] = loaded.vectors[list(rows.values())]
    stage["ids"] = np.zeros(0, np.int32)
    stage.info |= {"tokens": None, "documents": None, "units": None, "dimensions": loaded.vector_size}
