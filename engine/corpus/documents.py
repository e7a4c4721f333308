"""What every reader yields."""

import re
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


def public_name(name: str) -> str:
    """A document outside the corpus's folder is named without the way there, which tells of its owner's machine."""
    return re.sub(r"(?<![^(\n])\.\./.*/|(?<![^(\n])\.\./", "", name)
