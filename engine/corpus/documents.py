"""What every reader yields."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..files.opening import SourceFile

LONGEST_ATTRIBUTE = 200  # characters; a longer cell is text of another kind


class About(NamedTuple):
    """What is known of a document besides its text."""

    source: str
    year: int | None = None
    date: str = ""  # as written
    unit: str = ""  # the author or work, if named
    label: str = ""  # the era, if named
    folder: str = ""  # the top-level folder or file that holds it
    attributes: Mapping[str, str] = {}  # anything else: party, genre, region


Files = Iterable[tuple[SourceFile, About]]  # each with what its path and a metadata table say of it


class Document(NamedTuple):
    about: About
    text: Iterable[str]  # in pieces, each read once
    sentence_per_line: bool = False


class Spooled(NamedTuple):
    """A document whose text waits in a file on the workbench."""

    about: About  # without its attributes
    attributes: str  # as JSON, which takes a fraction of the memory
    digest: bytes
    cuts: tuple[int, ...]  # the bounds of its pieces in the file
    sentence_per_line: bool

    @property
    def size(self) -> int:
        return self.cuts[-1] - self.cuts[0]


class Skipped(NamedTuple):
    source: str
    reason: str


def attributes_of(cells: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in cells.items() if name and 0 < len(value) <= LONGEST_ATTRIBUTE}


def combined(own: About, file: About) -> About:
    """What a document leaves unsaid comes from what is known of its file."""
    year, date = (file.year, file.date) if own.year is None else (own.year, own.date)
    unit, label = own.unit or file.unit, file.label or own.label
    return About(own.source, year, date, unit, label, file.folder, {**file.attributes, **own.attributes})


def public_name(name: str) -> str:
    """A document outside the corpus's folder is named without the way there, which tells of its owner's machine."""
    return re.sub(r"(?<![^(\n])\.\./.*/|(?<![^(\n])\.\./", "", name)
