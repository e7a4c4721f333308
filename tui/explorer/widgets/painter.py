"""From a line of spans to what Textual sends to the terminal."""

from itertools import groupby
from operator import itemgetter

import rich.cells
import rich.segment
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.widget import Widget

from ...text import character_cells, printable
from .lines import Line

_JOINERS = dict.fromkeys(map(ord, "\u200d\ufe0f"))  # terminals disagree on what these do to a width


def harmless(text: str) -> str:
    return printable(text).translate(_JOINERS)


def measure_as_terminals_do() -> None:
    """Rich gives Indic vowel signs no width, where terminals give them a cell, and would cut lines in wrong places."""

    def size(character: str, unicode_version: str = "auto") -> int:
        return 0 if character < " " else character_cells(character)

    rich.cells.get_character_cell_size = rich.segment.get_character_cell_size = size  # pyright: ignore


class Painter:
    """It remembers the styles of one widget's roles, so a change of theme needs a new one."""

    def __init__(self, widget: Widget) -> None:
        self._widget = widget
        self._styles: dict[str, Style] = {}

    def strip(self, line: Line, width: int) -> Strip:
        """The line must be `width` cells long. Spans of one role are joined, since each style costs bytes to send."""
        runs = groupby((span for span in line if span[0]), itemgetter(1))
        segments = [Segment(harmless("".join(text for text, _ in run)), self._style(role)) for role, run in runs]
        return Strip(segments, width)

    def _style(self, role: str) -> Style:
        if role not in self._styles:
            plain = self._widget.rich_style
            style = self._widget.screen.get_component_rich_style(f"role--{role}") if role else plain
            self._styles[role] = style + plain.background_style
        return self._styles[role]
