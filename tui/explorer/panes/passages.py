"""A word's sentences in each era, with the word lined up."""

from collections.abc import Callable
from functools import cache
from math import ceil
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import clamp

from ....engine.answers.passages import Concordance, Passage
from ....engine.answers.plain import Row, plain
from ....engine.study.study import Study
from ....engine.wording import plural
from ...text import cells, fit, head, tail, wrap_places
from ..messages import Ask
from ..place import Place
from ..widgets.era_window import EraWindow
from ..widgets.lines import Line, abreast, highlighted, length
from ..widgets.listing import Steerable
from .pane import Pane
from .spec import EVIDENCE, PaneSpec

_NARROWEST, _LOWEST = 48, 3  # an era's block
_CONTEXTS = (0, 1, 3)  # sentences on each side
_SAVED = 100  # passages an era


class _Block(NamedTuple):
    """Where an era's passages are drawn."""

    top: int
    left: int
    era: int


class PassagesPane(Pane, Steerable):
    SPEC = PaneSpec(
        name="passages",
        title="Passages",
        keys="p,5",
        about="The word's sentences in every era",
        is_in_key_line=True,
        slot=EVIDENCE,
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "context", "Context", tooltip="Show more of the text around the passage"),
        Binding("right,l", "era(1)", "Next era"),
        Binding("left,h", "era(-1)", "Previous era", show=False),
        Binding("m", "meet", "Narrow", tooltip="Only passages that hold another word too"),
    ]

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self._era = self._row = 0
        self._breadth = 0  # which of _CONTEXTS
        self._window = EraWindow()
        self._blocks: list[_Block] = []  # as last drawn
        self._concordance: Callable[[int], Concordance]
        self._passage: Callable[[int, int], Passage]
        self._forget()

    def _forget(self) -> None:
        word, near = self.place.word, self.place.near
        self._concordance = cache(lambda era: self.study.answers.concordance(word, self.study.eras[era], near))
        self._passage = cache(lambda era, row: self._concordance(era).get(row))
        self._era = self.study.eras.index(self.place.end)
        self._row = self._breadth = 0

    def place_changed(self, before: Place) -> None:
        if (before.word, before.near) != (self.place.word, self.place.near):
            self._forget()

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.place.word:
            return [self.rule("Passages", "", width)]
        count = len(self.study.eras)
        reading = max(3, height // (2 if self._breadth else 4))
        room = max(2, height - 1 - reading)
        most_abreast = max(1, min(count, width // _NARROWEST))
        eras = self._window.visible(count, most_abreast * max(1, room // _LOWEST), self._era)
        tiers = ceil(len(eras) / most_abreast)
        columns = ceil(len(eras) / tiers)
        block_width = width // columns
        title = f"Passages: {self.place.word}" + (f" with {self.place.near}" if self.place.near else "")
        aside = "most typical first" + (f" · {len(eras)} of {count} eras ←→" if len(eras) < count else "")
        lines = [self.rule(title, aside, width)]
        self._blocks = []
        for tier in range(tiers):
            own = eras[tier * columns : (tier + 1) * columns]
            self._blocks += [_Block(len(lines), column * block_width, era) for column, era in enumerate(own)]
            lines += abreast([self._block(era, block_width, room // tiers) for era in own], block_width)
        return lines + self._reading(width, height - len(lines))

    def _heading(self, era: int, width: int) -> Line:
        own = self.view.eras[era]
        if uses := len(self._concordance(era)):
            size = plural(uses, "use")
        else:
            size = "they never meet" if own.count else "not in this era"
        heading = [(f" {own.name} ", "strong"), (f" {size}  ", "faint")]
        phrases = "" if self.place.near else ", ".join(f"{phrase.text} {phrase.count}" for phrase in own.phrases)
        return [*heading, (fit(phrases, max(0, width - 1 - length(heading))), "accent")]

    def _block(self, era: int, width: int, height: int) -> list[Line]:
        uses = len(self._concordance(era))
        lines = [self._heading(era, width)]
        top = max(0, self._row - height + 2) if era == self._era else 0
        for row in range(top, min(uses, top + height - 1)):
            passage = self._passage(era, row)
            is_chosen = era == self._era and row == self._row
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
        text = passage.text
        word_start = len(passage.before)
        word_end = word_start + len(passage.keyword)
        wrapped = wrap_places(text, max(1, width - 2))
        word_line = next((number for number, (_, end) in enumerate(wrapped) if end > word_start), 0)
        first = max(0, min(word_line - (height - 1) // 2, len(wrapped) - height + 1))
        lines = [[(f"┄ {self._row + 1}/{len(concordance):,} · {passage.citation} ".ljust(width, "┄")[:width], "faint")]]
        for start, end in wrapped[first : first + height - 1]:
            low, high = clamp(word_start, start, end), clamp(word_end, start, end)
            lines.append([(" " + text[start:low], ""), (text[low:high], "keyword"), (text[high:end], "")])
        return lines

    def action_move(self, rows: int) -> None:
        if self.place.word:
            self._row = max(0, min(self._row + rows, len(self._concordance(self._era)) - 1))
            self.redraw()

    def action_era(self, step: int) -> None:
        self._era = (self._era + step) % len(self.study.eras)
        self._row = 0
        self.redraw()

    def action_context(self) -> None:
        self._breadth = (self._breadth + 1) % len(_CONTEXTS)
        self.redraw()

    def action_meet(self) -> None:
        def narrow(word: str) -> None:
            self.go(near=self.study.answers.word(word).word if word else "")

        self.tell(Ask("Only where it meets (nothing for all)", narrow, self.place.near))

    def clicked(self, event: events.Click) -> None:
        if begun := [block for block in self._blocks if block.left <= event.x and block.top <= event.y]:
            block = begun[-1]
            self._era = block.era
            self._row = 0
            self.action_move(event.y - block.top - 1)

    def rows(self) -> list[Row]:
        return plain(self.study.answers.passages(self.place.word, _SAVED, self.place.near)) if self.place.word else []
