"""Screens laid over the study: something to read, or something to choose from."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, ClassVar, NamedTuple

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.dom import DOMNode

from ..text import cells, head
from .frame import Frame
from .lines import Line, paragraph
from .sheet import Listing, Sheet, Steerable

PROSE = "prose"  # the role of text that is wrapped; other lines keep their layout


class Overlay(Frame):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,backspace", "app.close", "Back")]

    def __init__(self, sheet: Sheet) -> None:
        super().__init__()
        self.sheet = sheet

    def body(self) -> ComposeResult:
        yield self.sheet


class Page(Steerable):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l", "pan(20)", "Scroll right", show=False),
        Binding("left,h", "pan(-20)", "Scroll left", show=False),
    ]

    def __init__(self, title: str, content: Sequence[tuple[str, str]]) -> None:
        super().__init__()
        self.title, self.content = title, content
        self._top = self._left = 0

    def draw(self, width: int, height: int) -> list[Line]:
        widest = max((cells(text) + 1 for text, role in self.content if role != PROSE), default=0)
        self._left = max(0, min(self._left, widest - width))
        lines: list[Line] = []
        for text, role in self.content:
            shifted = text[len(head(text, self._left)) :]
            lines += paragraph(text, min(width, 100)) if role == PROSE else [[(f" {shifted}", role)]]
        self._top = max(0, min(self._top, len(lines) - height + 1))
        more = "↓" * (len(lines) - self._top >= height) + "→" * (widest - self._left > width)
        return [self.rule(self.title, f"more {more}" if more else "", width), *lines[self._top :]]

    def action_move(self, rows: int) -> None:
        self._top += rows
        self.redraw()

    def action_pan(self, columns: int) -> None:
        self._left += columns
        self.redraw()

    def as_text(self) -> str:
        return "".join(f"{text}\n" for text, _ in self.content)


class Choice(NamedTuple):
    line: Line
    chosen: Callable[[], object]


class Menu(Listing):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "choose", "Choose")]

    def __init__(self, title: str, choices: Sequence[Choice], cursor: int = 0) -> None:
        super().__init__()
        self._title, self._choices, self.cursor = title, choices, cursor

    def row_count(self) -> int:
        return len(self._choices)

    def header(self, width: int) -> list[Line]:
        return [self.rule(self._title, "", width)]

    def row(self, index: int, width: int) -> Line:
        return [(" ", ""), *self._choices[index].line]

    def action_choose(self) -> None:
        self._choices[self.cursor].chosen()


def key_table(app: App[Any], owner: type[DOMNode]) -> Iterator[tuple[str, str]]:
    """The keys that a class itself declares, and what each does."""
    for _, same in groupby(Binding.make_bindings(vars(owner).get("BINDINGS", [])), lambda binding: binding.action):
        bindings = list(same)
        yield " ".join(map(app.get_key_display, bindings)), bindings[0].tooltip or bindings[0].description


def help_page(app: App[Any], sections: Mapping[str, type[DOMNode]]) -> Page:
    content = []
    for title, owner in sections.items():
        content += [(title, "title"), *((f"  {keys:<16}{does}", "") for keys, does in key_table(app, owner)), ("", "")]
    return Page("Keys", content)
