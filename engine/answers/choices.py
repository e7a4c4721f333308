"""What a user has decided about one word. Uses are known by their words, since a new build has other positions."""

from dataclasses import dataclass, field

from .quoting import Bookmark

ME = "me"  # the tagger at this keyboard
UNCLEAR = "?"  # the tag of a use whose sense cannot be told


@dataclass(frozen=True)
class Examples:
    share: float  # of the word's uses, that the group had
    uses: list[Bookmark]


@dataclass(frozen=True)
class OwnSense:
    """A sense that the user named, merged or tagged with."""

    key: str
    name: str
    groups: list[Examples]


@dataclass(frozen=True)
class Tag:
    use: Bookmark
    sense: str  # its name
    tagger: str = ME
    was: str = ""  # before a merge, so that the merge can be undone


@dataclass(frozen=True)
class Drawn:
    """One of the random sample."""

    use: Bookmark
    stands_for: float  # how many of the word's uses


@dataclass(frozen=True)
class Choices:
    groups: int | None = None
    senses: list[OwnSense] = field(default_factory=list)
    tags: list[Tag] = field(default_factory=list)
    sample: list[Drawn] = field(default_factory=list)  # in the order in which it is shown
    quoted: list[Bookmark] = field(default_factory=list)  # chosen for the report


def is_same_name(a: str, b: str) -> bool:
    return a.casefold() == b.casefold()
