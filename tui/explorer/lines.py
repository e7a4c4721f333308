"""A line on screen is a list of (text, role) spans. A role names a style in explorer.tcss; text is never markup."""

from collections.abc import Sequence

from ...engine.answers.change import Change
from ..text import cells, character_cells, fit, head, wrap

Line = list[tuple[str, str]]

ROLES = ("strong", "faint", "accent", "good", "bad", "warning", "cursor", "title", "keyword")
VERDICT_ROLES = {"moved": "bad", "slight": "warning", "noise": "good", "untested": "faint"}
_BLOCKS = frozenset("░▒█")


def measure_as_terminals_do() -> None:
    """Rich gives Indic vowel signs no width, where terminals give them a cell, and would cut lines in wrong places."""
    import rich.segment

    def size(character: str, unicode_version: str = "auto") -> int:
        return 0 if character < " " else character_cells(character)

    rich.cells.get_character_cell_size = rich.segment.get_character_cell_size = size  # pyright: ignore


def length(line: Line) -> int:
    return sum(cells(text) for text, _ in line)


def fitted(line: Line, width: int) -> Line:
    """Exactly `width` cells."""
    if (size := length(line)) <= width:
        return [*line, (" " * (width - size), "")]
    kept: Line = []
    for text, role in line:
        if (size := cells(text)) >= width:
            return [*kept, (fit(head(text, width - 1) + "…", width), role)]
        kept.append((text, role))
        width -= size
    return kept


def between(left: Line, right: Line, width: int, filler: str = " ") -> Line:
    """The right part goes if there is no room for both."""
    gap = width - length(left) - length(right)
    return [*left, (filler * gap, "faint"), *right] if gap > 0 else [*left, (filler * (width - length(left)), "faint")]


def paragraph(text: str, width: int, role: str = "") -> list[Line]:
    return [[(" " + line, role)] for line in wrap(text, max(1, width - 2))]


def abreast(columns: Sequence[Sequence[Line]], width: int, divider: str = "") -> list[Line]:
    """Columns of equal width, side by side. The divider takes the first cell of a column if that is blank."""

    def cell(number: int, row: int) -> Line:
        (text, role), *rest = fitted(columns[number][row] if row < len(columns[number]) else [], width)
        is_divided = divider and number and text.startswith(" ") and role != "cursor"
        return [(divider, "faint"), (text[1:], role), *rest] if is_divided else [(text, role), *rest]

    rows = range(max(map(len, columns), default=0))
    return [[span for number in range(len(columns)) for span in cell(number, row)] for row in rows]


def highlighted(line: Line) -> Line:
    """A bar keeps its colours, since in reverse it would read as its own gap."""
    return [(text, role if _BLOCKS.intersection(text) else "cursor") for text, role in line]


def short(value: float | None) -> str:
    """A figure from −1 to 2 in four cells."""
    return "   –" if value is None else f"{value:.2f}".replace("0.", ".", 1).rjust(4)


def drift_bar(change: Change, width: int, scale: float) -> Line:
    """▒ is drift inside the noise band, █ is drift beyond it, and ░ is the rest of the band."""
    if change.drift is None:
        return [(" " * width, "")]
    drift, band = (min(width, round(value / scale * width)) for value in (change.drift, change.noise_band or 0))
    if change.noise_band is None:
        return [(fit("━" * drift, width), "faint")]
    if change.drift > change.noise_band:  # however little, it shows
        band = min(band, width - 1)
        drift = max(drift, band + 1)
    inside = "▒" * min(drift, band) + "░" * (band - drift)
    return [(inside, "faint"), (fit("█" * (drift - band), width - band), VERDICT_ROLES[change.verdict or "untested"])]


def signed_bar(value: float | None, half: int, scale: float, role: str) -> Line:
    size = 0 if not value else max(1, min(half, round(abs(value) / scale * half)))
    left, right = ("█" * size, "") if (value or 0) < 0 else ("", "█" * size)
    return [(f"{left:>{half}}│{right:<{half}}", role)]


class EraWindow:
    """Which eras show when not all fit: the first always, and a stretch of the others."""

    def __init__(self) -> None:
        self._start: int | None = None

    def visible(self, eras: int, room: int, wanted: int) -> list[int]:
        if room >= eras:
            return list(range(eras))
        if room < 2:
            return [wanted]
        start = eras if self._start is None else self._start
        if wanted:
            start = min(max(start, wanted - room + 2), wanted)
        self._start = start = max(1, min(start, eras - room + 1))
        return [0, *range(start, start + room - 1)]
