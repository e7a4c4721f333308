"""A turn in the calendar: in years, or in eras where the corpus has none."""

from dataclasses import dataclass

from ..dates import year_name
from ..stages.shelf import Shelf
from ..stages.uses import clock_of


@dataclass(frozen=True)
class When:
    """The first year after a turn, and the interval in which that lies."""

    year: int | None
    earliest: int | None
    latest: int | None
    era: str
    earliest_era: str
    latest_era: str

    @property
    def best(self) -> str:
        return self.era if self.year is None else year_name(self.year)

    @property
    def bounds(self) -> tuple[str, str]:
        if self.earliest is None or self.latest is None:
            return self.earliest_era, self.latest_era
        return year_name(self.earliest), year_name(self.latest)

    def __str__(self) -> str:
        earliest, latest = self.bounds
        return f"in {earliest}" if earliest == latest else f"between {earliest} and {latest}"


def when(shelf: Shelf, first_after: int, surely_before: int, surely_after: int) -> When:
    """From moments of the corpus's clock."""
    clock = clock_of(shelf)
    eras = (shelf.names[clock.eras[moment]] for moment in (first_after, surely_before + 1, surely_after))
    if not clock.has_years:
        return When(None, None, None, *eras)
    year, before, latest = clock.times[[first_after, surely_before, surely_after]].tolist()
    return When(year, before + 1, latest, *eras)
