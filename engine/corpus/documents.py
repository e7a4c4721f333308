"""What every reader yields."""

from collections.abc import Iterable
from typing import NamedTuple


class About(NamedTuple):
    """What is known of a document besides its text."""

    source: str
    year: int | None = None
    date: str = ""  # as written
    unit: str = ""  # the author or work, if named
    label: str = ""  # the era, if named
    folder: str = ""  # the top-level folder or file that holds it


class Document(NamedTuple):
    about: About
    text: Iterable[str]  # in pieces, each read once
    sentence_per_line: bool = False


class Skipped(NamedTuple):
    source: str
    reason: str
