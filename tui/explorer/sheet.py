"""The widgets that all panes are made of. They draw only the lines in view, and send only those that changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from ...errors import SemdriftError
from ..text import printable
from .lines import Line, between, fitted, highlighted, paragraph

_JOINERS = dict.fromkeys(map(ord, "\u200d\ufe0f"))  # terminals disagree on what these do to a width


@dataclass
class Say(Message):
    """A sentence for the screen's last line."""

    text: str


class Sheet(Widget):
    ALLOW_SELECT: ClassVar[bool] = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._lines: list[Line] = []
        self._drawn_at: Size | None = None
        self._redraw_due = False
        self._role_styles: dict[str, Style] = {}

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def clicked(self, event: events.Click) -> None:
        """For a sheet that has something to pick."""

    @contextmanager
    def saying_errors(self) -> Iterator[None]:
        """For what no key caused; the app does the same for keys."""
        try:
            yield
        except SemdriftError as error:
            self.screen.post_message(Say(str(error)))

    def on_click(self, event: events.Click) -> None:
        with self.saying_errors():
            self.clicked(event)

    def rule(self, title: str, aside: str, width: int) -> Line:
        """A pane's first line. The pane that has the keys is ruled more heavily."""
        line, is_active = ("━", True) if self.has_focus_within else ("─", False)
        left = [(line, "faint"), (f" {title} ", "title" if is_active else "strong")]
        return between(left, [(f" {aside} {line}", "faint")] if aside else [], width, line)

    def redraw(self) -> None:
        """However often it is asked for, it is done once before the next frame."""
        if not self.display or self._drawn_at is None:
            self._drawn_at = None
            self.refresh()
        elif not self._redraw_due:
            self._redraw_due = self.call_later(self._send_changes)

    def _send_changes(self) -> None:
        self._redraw_due, old = False, self._lines
        self._draw()
        changed = [y for y, line in enumerate(self._lines) if y >= len(old) or line != old[y]]
        if changed:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def _draw(self) -> None:
        width, height = self._drawn_at = self.size
        try:
            lines = self.draw(width, height) if width and height else []
        except SemdriftError as error:
            lines = [self.rule("Unavailable", "", width), *paragraph(str(error), width, "warning")]
        self._lines = [fitted(lines[y] if y < len(lines) else [], width) for y in range(height)]

    def render_line(self, y: int) -> Strip:
        if self._drawn_at != self.size:
            self._draw()
        if y >= len(self._lines):
            return Strip.blank(self.size.width)
        runs = groupby((span for span in self._lines[y] if span[0]), itemgetter(1))  # each style costs bytes to send
        spans = (("".join(text for text, _ in run), role) for role, run in runs)
        return Strip(
            [Segment(printable(text).translate(_JOINERS), self._style(role)) for text, role in spans], self.size.width
        )

    def _style(self, role: str) -> Style:
        if role not in self._role_styles:
            style = self.screen.get_component_rich_style(f"role--{role}") if role else self.rich_style
            self._role_styles[role] = style + self.rich_style.background_style
        return self._role_styles[role]

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._role_styles = {}

    def as_text(self) -> str:
        return "\n".join(printable("".join(text for text, _ in line)).rstrip() for line in self._lines).rstrip() + "\n"

    def watch_has_focus(self, _has_focus: bool) -> None:
        """No style depends on focus, so Textual's pass over the stylesheet is spared."""
        self.redraw()


class Steerable(Sheet, can_focus=True):
    """A sheet with something to move through."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", "Down", show=False),
        Binding("up,k", "move(-1)", "Up", show=False),
        Binding("pagedown,ctrl+f", "page(1)", "Page down", show=False),
        Binding("pageup,ctrl+b", "page(-1)", "Page up", show=False),
        Binding("home,g", "move(-1000000000)", "Top", show=False),
        Binding("end,G", "move(1000000000)", "Bottom", show=False),
    ]

    def action_move(self, rows: int) -> None:
        raise NotImplementedError

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(1, self.size.height - 3))

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        with self.saying_errors():
            self.action_move(1)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        with self.saying_errors():
            self.action_move(-1)


class Listing(Steerable):
    """Rows under a cursor, between a header and a footer."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id)
        self.cursor = 0
        self._top = self._header_height = self._room = 0

    def row_count(self) -> int:
        raise NotImplementedError

    def row(self, index: int, width: int) -> Line:
        raise NotImplementedError

    def header(self, width: int) -> list[Line]:
        return []

    def footer(self, width: int) -> list[Line]:
        return []

    def cursor_moved(self) -> None:
        """To a row that exists."""

    def action_choose(self) -> None:
        """Enter, or a click on the row under the cursor."""

    def draw(self, width: int, height: int) -> list[Line]:
        count = self.row_count()
        self.cursor = max(0, min(self.cursor, count - 1))
        header, footer = self.header(width), self.footer(width)
        self._header_height, self._room = len(header), max(1, height - len(header) - len(footer))
        self._top = max(0, self.cursor - self._room + 1, min(self._top, self.cursor, count - self._room))
        rows: list[Line] = [[] for _ in range(self._room)]
        for index in range(self._top, min(count, self._top + self._room)):
            line = fitted([("▸" if index == self.cursor else " ", "accent"), *self.row(index, width - 1)], width)
            rows[index - self._top] = highlighted(line) if index == self.cursor and self.has_focus_within else line
        return header + rows + footer

    def action_move(self, rows: int) -> None:
        if count := self.row_count():
            self.cursor = max(0, min(self.cursor + rows, count - 1))
            self.cursor_moved()
        self.redraw()

    def clicked(self, event: events.Click) -> None:
        index = self._top + event.y - self._header_height
        if self._top <= index < min(self.row_count(), self._top + self._room):
            if index == self.cursor and event.chain == 2:
                self.action_choose()
            else:
                self.action_move(index - self.cursor)
