"""What a pane declares about itself: its tab, the keys that open it, and its place among the others."""

from dataclasses import dataclass
from enum import Enum


class Column(Enum):
    """Left and right in the wide layout; above and below in a small window."""

    LISTS = "lists"
    DETAILS = "details"


@dataclass(frozen=True)
class Slot:
    """A place in the wide layout. A column's panes come in the order of `PANES`."""

    column: Column
    height: str  # lines, as in "8", or a share of the lines that are left, as in "3fr"


EVIDENCE = Slot(Column.DETAILS, "1fr")  # the panes that declare this slot take turns in it; any other always shows


@dataclass(frozen=True)
class Beside:
    """What shows along with a pane in a small window."""

    pane: str | None  # None is whichever was last open in the EVIDENCE slot
    from_height: int = 16


@dataclass(frozen=True, kw_only=True)
class PaneSpec:
    name: str  # as in `go(pane=...)`
    title: str
    slot: Slot
    beside: Beside | None = None
    keys: str = ""  # that open it, as in "p,5". The tab shows the digit
    about: str = ""  # for the help and the palette
    is_in_key_line: bool = False  # whether the last line offers the first of its keys
    part_of: str = ""  # for a pane with no tab of its own: the one that it is opened from

    @property
    def has_tab(self) -> bool:
        return not self.part_of

    @property
    def tab(self) -> str:
        """The name of the pane whose tab is lit while this one has the keys."""
        return self.part_of or self.name

    def label(self, title: str) -> str:
        digits = [key for key in self.keys.split(",") if key.isdigit()]
        return " ".join([*digits, title])
