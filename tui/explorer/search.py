"""Search as you type."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from ...engine.answers.plain import Row, plain
from ...engine.answers.search import Match
from ...engine.study.study import Study
from ..text import fit
from .frame import Field
from .lines import Line, paragraph
from .pane import Pane
from .sheet import Listing

_MATCHES = 60


class SearchField(Field):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", tooltip="Open the chosen word"),
        Binding("escape", "screen.back", "Back"),
        Binding("tab", "screen.next_pane(1)", "Next pane"),
    ]

    def action_open(self) -> None:
        self.query_ancestor(SearchPane).action_choose()


class SearchPane(Pane, Listing, can_focus=False):
    def __init__(self, study: Study) -> None:
        super().__init__(study, "search")
        self.field = SearchField("Type a word; case and accents do not matter")
        self._query: str | None = None
        self._found: list[Match] = []

    def compose(self) -> ComposeResult:
        yield self.field

    @property
    def matches(self) -> list[Match]:
        if self._query != self.field.value:
            self._found, self._query, self.cursor = self.study.search(self.field.value, _MATCHES), self.field.value, 0
        return self._found

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        if self.place.pane == "search" and event.value:
            with self.saying_errors():
                self.action_move(0)
        self.redraw()

    def on_descendant_blur(self, _: events.DescendantBlur) -> None:
        self.redraw()

    def row_count(self) -> int:
        return len(self.matches)

    def header(self, width: int) -> list[Line]:
        lines = [self.rule("Search", "uses in each era" if self.study.answers.has_counts else "", width), []]
        if note := self.study.answers.masking_note(self.field.value):
            lines += paragraph(f"{note}.", width, "warning")
        elif not self.matches:
            lines += paragraph("No word is like that.", width, "faint")
        return lines

    def row(self, index: int, width: int) -> Line:
        match = self.matches[index]
        note = " · ".join(filter(None, ["near match" * match.near, "too rare for a vector" * (not match.has_vector)]))
        counts = match.counts or []
        room = max(2, (width - 36) // 8)
        cells = [f"{count:>8,}" if count else "       –" for count in counts]
        shown = cells if len(cells) <= room else [cells[0], "  … ", *cells[len(cells) - room + 2 :]]
        return [
            (" " + fit(match.word, 22), "" if match.has_vector else "faint"),
            ("".join(shown) + f"  {note}", "faint"),
        ]

    def cursor_moved(self) -> None:
        self.follow(word=self.matches[self.cursor].word)

    def action_choose(self) -> None:
        if self.matches:
            self.go(pane="word", word=self.matches[self.cursor].word)

    def rows(self) -> list[Row]:
        return [plain(match) | {"counts": sum(match.counts or [])} for match in self.matches]
