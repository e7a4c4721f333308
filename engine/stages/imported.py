"""An era's vectors that were trained elsewhere, with their words, the most frequent first."""

import unicodedata
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from ...cache.fingerprint import file_hash
from ...cache.stages import Stage, StageWriter, stage_key
from ...errors import SemdriftError
from ..files.opening import SourceFile, open_bytes, split_name
from ..plan.manifest import Kind
from .shelf import Part, Shelf, Step, Table

MOST_WORDS, MOST_DIMENSIONS = 500_000, 4096


class Imported(Table):
    """It comes from a file and not from other tables, so `imported_key` and `write_imported` make it."""

    name, version, step = "imported", 1, Step.READING
    needs_text, is_intermediate = False, True

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.words, self.vectors = stage.lines("words"), stage["vectors"]

    @classmethod
    def parts(cls, shelf: Shelf) -> list[Part]:
        return shelf.each_era() if shelf.kind is Kind.VECTORS else []


def imported_key(file: SourceFile, encoding: str) -> str:
    return stage_key(Imported.name, Imported.version, file_hash(Path(file.path)), encoding)


def write_imported(stage: StageWriter, file: SourceFile, encoding: str) -> None:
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
    stage["vectors"] = loaded.vectors[list(rows.values())]
