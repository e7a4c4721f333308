"""Plain text: a file is a document."""

from collections.abc import Iterator

from ...files.opening import read_pieces
from ...plan.source import Reading
from ..documents import Document, Files


def documents(files: Files, reading: Reading) -> Iterator[Document]:
    return (Document(about, read_pieces(file, reading.encoding)) for file, about in files)
