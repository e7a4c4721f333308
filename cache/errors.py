"""Every failure that a user can mend is a SemdriftError: one sentence that names the cause and the fix."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path


class SemdriftError(Exception):
    """The job could not be done."""


class UsageError(SemdriftError):
    """The call itself is wrong: an unknown setting, or a value out of range."""


class DamagedError(SemdriftError):
    """A file in the cache is not what was written."""

    def __init__(self, path: Path | str) -> None:
        super().__init__(path)
        self.path = path

    def __str__(self) -> str:
        return (
            f"The cache file {self.path} is damaged or missing; run the study's `semdrift-tui build` again, "
            "which redoes only that part (or import its .semdrift file again)."
        )


def suggestion(wrong: str, choices: Iterable[str]) -> str:
    """The end of an error sentence: the nearest right name, else the names to choose from."""
    names = list(choices)
    if near := get_close_matches(wrong.lower(), names, n=1):
        return f"did you mean '{near[0]}'?"
    return f"choose from {', '.join(names[:40])}{', …' if len(names) > 40 else ''}."


@contextmanager
def writing(place: Path, fix: str = "free some space or choose a folder that you can write to") -> Iterator[None]:
    """Turn a full disk or a read-only folder into a sentence."""
    try:
        yield
    except OSError as error:
        raise SemdriftError(f"Could not write to {place} ({error.strerror or error}); {fix}.") from error
