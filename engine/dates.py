"""Years from dates as people write them. Only the year counts, so the order of day and month never matters."""

import re
from functools import lru_cache

from ..errors import SemdriftError

_PLAIN = re.compile(r"(?:c\.?|ca\.?)?\s*(?:ad\s*)?(-?\d{1,4})(?:[.,]0{1,2})?\s*(b\.?c\.?e?\.?|c\.?e\.?|a\.?d\.?)?")
_GROUPED = re.compile(r"([12])[,. '\u00a0\u202f](\d{3})(?:[.,]0+)?")
_COMPACT = r"(1\d{3}|20\d\d)(?:(?:0[1-9]|1[0-2])[0-3]\d)?"
_YEAR = re.compile(rf"(?<!\d){_COMPACT}(?!\d)")
_BCE = re.compile(r"(?<!\d)(\d{1,4})[ _-]?bce?(?![a-z])")


@lru_cache(maxsize=1 << 16)
def year_of(date: str) -> int | None:
    """None for a date with no digits, such as 'unknown'. Raises ValueError for one that names no clear year."""
    text = date.strip().lower().lstrip("'").replace("−", "-")
    if not any(character.isdigit() for character in text):
        return None
    if plain := _PLAIN.fullmatch(text):
        return -abs(int(plain[1])) if (plain[2] or "").startswith("b") else int(plain[1])
    if grouped := _GROUPED.fullmatch(text):
        return int(grouped[1] + grouped[2])
    if re.fullmatch(r"-?\d{8,11}000", text):  # as pandas writes a date to JSON
        import numpy as np

        return int(np.datetime64(int(text), "ms").astype("datetime64[Y]").astype(int)) + 1970
    if before := _BCE.search(text):
        return -int(before[1])
    if found := _YEAR.search(text) or re.match(r"(\d{4})-\d\d-\d\d", text):
        return int(found[1])
    raise ValueError(date)


def dated(date: str, place: str) -> int | None:
    """`place` says where the date stands."""
    try:
        return year_of(date)
    except ValueError:
        raise SemdriftError(
            f"The date '{date[:40]}' in {place} has no clear year; write the year in full, as in 1987 or 1987-03-04."
        ) from None


def year_in_path(path: str) -> int | None:
    """The year in a file's name, else in the nearest folder's. Raises ValueError if a name holds two."""
    found = [_years_in(part) for part in reversed(path.lower().split("/"))]
    found = [years for years in found if years]
    if not found:
        return None
    # Of doc_1042.txt in the folder 1987, the first number is a serial.
    likely = [years for part in found if (years := {year for year in part if not 1000 <= year < 1500})] or found
    agreed = likely[0] & likely[1] if len(likely) > 1 else set()
    if len(years := agreed or likely[0]) > 1:
        raise ValueError(path)
    return min(years)


def _years_in(name: str) -> set[int]:
    return {-int(year) for year in _BCE.findall(name)} or {int(year) for year in _YEAR.findall(name)}


def year_name(year: int) -> str:
    return f"{-year}BCE" if year < 0 else str(year)
