"""A word's sentences in each era, with the word lined up."""

from collections.abc import Callable
from functools import cache
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType

from ...engine.answers.passages import Concordance, Passage
from ...engine.answers.plain import Row, plain
from ...engine.study.study import Study
from ...engine.wording import plural
from ..text import cells, fit, head, tail, wrap_places
from .frame import Ask
from .lines import EraWindow, Line, abreast, highlighted
from .pane import Pane, Place
from .sheet import Steerable

_NARROWEST, _LOWEST = 48, 3  # an era's block
_CONTEXTS = (0, 1, 3)  # sentences on each side
_SAVED = 100  # passages an era


class PassagesPane(Pane, Steerable):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "context", "Context", tooltip="Show more of the text around the passage"),
        Binding("right,l", "era(1)", "Next era"),
        Binding("left,h", "era(-1)", "Previous era", show=False),
        Binding("m", "meet", "Narrow", tooltip="Only passages that hold another word too"),
    ]

    def __init__(self, study: Study) -> None:
        super().__init__(study, "passages")
        self._era, self._row, self._breadth, self._window = 0, 0, 0, EraWindow()
        self._blocks: list[tuple[int, int, int]] = []  # as last drawn: each era's number, left edge and first line
        self._concordance: Callable[[int], Concordance]
        self._passage: Callable[[int, int], Passage]
        self._forget()

    def _forget(self) -> None:
        word, near = self.place.word, self.place.near
        self._concordance = cache(lambda era: self.study.answers.concordance(word, self.study.eras[era], near))
        self._passage = cache(lambda era, row: self._concordance(era).get(row))
        self._era, self._row, self._breadth = self.study.eras.index(self.place.end), 0, 0

    def place_changed(self, before: Place) -> None:
        if (before.word, before.near) != (self.place.word, self.place.near):
            self._forget()

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.place.word:
            return [self.rule("Passages", "", width)]
        count, reading = len(self.study.eras), max(3, height // (2 if self._breadth else 4))
        room = max(2, height - 1 - reading)
        most_abreast = max(1, min(count, width // _NARROWEST))
        eras = self._window.visible(count, most_abreast * max(1, room // _LOWEST), self._era)
        tiers = -(-len(eras) // most_abreast)
        columns = -(-len(eras) // tiers)
        title = f"Passages: {self.place.word}" + (f" with {self.place.near}" if self.place.near else "")
        aside = "most typical first" + (f" · {len(eras)} of {count} eras ←→" if len(eras) < count else "")
        lines, self._blocks = [self.rule(title, aside, width)], []
        for tier in range(tiers):
            own = eras[tier * columns : (tier + 1) * columns]
            self._blocks += [(era, column * (width // columns), len(lines)) for column, era in enumerate(own)]
            lines += abreast([self._block(era, width // columns, room // tiers) for era in own], width // columns)
        return lines + self._reading(width, height - len(lines))

    def _block(self, era: int, width: int, height: int) -> list[Line]:
        own, uses = self.view.eras[era], len(self._concordance(era))
        phrases = "" if self.place.near else ", ".join(f"{phrase.text} {phrase.count}" for phrase in own.phrases)
        size = plural(uses, "use") if uses else "they never meet" if own.count else "not in this era"
        heading = [(f" {own.name} ", "strong"), (f" {size}  ", "faint"), (phrases, "accent")]
        heading[2] = (fit(phrases, max(0, width - 1 - cells(heading[0][0] + heading[1][0]))), "accent")
        lines: list[Line] = [heading]
        top = max(0, self._row - height + 2) if era == self._era else 0
        for row in range(top, min(uses, top + height - 1)):
            passage, is_chosen = self._passage(era, row), (era, row) == (self._era, self._row)
            left = max(0, (width - 8 - cells(self.place.word)) // 2)
            line = [
                (f"{'▸' if is_chosen else ' '}{passage.year or '':>4} ", "faint"),
                (fit(tail(passage.before, left), left, right=True), ""),
                (passage.keyword, "keyword"),
                (head(passage.after, width - 8 - left - cells(passage.keyword)), ""),
            ]
            lines.append(highlighted(line) if is_chosen and self.has_focus else line)
        return lines + [[]] * (height - len(lines))

    def _reading(self, width: int, height: int) -> list[Line]:
        """The chosen passage in full, or as much as fits around the word."""
        concordance = self._concordance(self._era)
        if not concordance or height < 2:
            return []
        passage = concordance.get(self._row, _CONTEXTS[self._breadth])
        text, start, end = passage.text, len(passage.before), len(passage.before + passage.keyword)
        places = wrap_places(text, max(1, width - 2))
        at = next((index for index, (_, stop) in enumerate(places) if stop > start), 0)
        first = max(0, min(at - (height - 1) // 2, len(places) - height + 1))
        lines = [[(f"┄ {self._row + 1}/{len(concordance):,} · {passage.citation} ".ljust(width, "┄")[:width], "faint")]]
        for a, b in places[first : first + height - 1]:
            low, high = (min(max(place, a), b) for place in (start, end))
            lines.append([(" " + text[a:low], ""), (text[low:high], "keyword"), (text[high:b], "")])
        return lines

    def action_move(self, rows: int) -> None:
        if self.place.word:
            self._row = max(0, min(self._row + rows, len(self._concordance(self._era)) - 1))
            self.redraw()

    def action_era(self, step: int) -> None:
        self._era, self._row = (self._era + step) % len(self.study.eras), 0
        self.redraw()

    def action_context(self) -> None:
        self._breadth = (self._breadth + 1) % len(_CONTEXTS)
        self.redraw()

    def action_meet(self) -> None:
        def narrow(word: str) -> None:
            self.go(near=word and self.study.answers.word(word).word)

        self.tell(Ask("Only where it meets (nothing for all)", narrow, self.place.near))

    def clicked(self, event: events.Click) -> None:
        if blocks := [(top, era) for era, left, top in self._blocks if left <= event.x and top <= event.y]:
            top, self._era = max(blocks)
            self._row = 0
            self.action_move(event.y - top - 1)

    def rows(self) -> list[Row]:
        return plain(self.study.answers.passages(self.place.word, _SAVED, self.place.near)) if self.place.word else []
