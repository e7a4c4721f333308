"""A word's sentences in each era, with the word lined up."""

from collections.abc import Callable
from functools import cache
from math import ceil
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType

from ....engine.answers.passages import Concordance
from ....engine.answers.plain import Row, plain
from ....engine.answers.quoting import Passage
from ....engine.study.study import Study
from ....engine.wording import plural
from ...grids import ORDER_NAMES
from ...text import cells, fit
from ..messages import Ask
from ..place import Place
from ..widgets.era_window import EraWindow
from ..widgets.lines import Line, abreast, highlighted, length
from ..widgets.listing import Steerable
from ..widgets.quotes import in_full, lined_up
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
        word, selection = self.place.word, {"near": self.place.near, "sense": self.place.sense}
        self._concordance = cache(lambda era: self.study.answers.concordance(word, self.study.eras[era], **selection))
        self._passage = cache(lambda era, row: self._concordance(era).get(row))
        self._era = self.study.eras.index(self.place.end)
        self._row = self._breadth = 0

    def place_changed(self, before: Place) -> None:
        is_other = (before.word, before.near, before.sense) != (self.place.word, self.place.near, self.place.sense)
        if is_other or (
            self.is_current and before.pane != self.place.pane
        ):  # its senses may have been merged meanwhile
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
        title += f", sense {self.place.sense}" if self.place.sense else ""
        aside = ORDER_NAMES[self._concordance(self._era).order] + (
            f" · {len(eras)} of {count} eras ←→" if len(eras) < count else ""
        )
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
            size = (
                "not in this era" if not own.count else "they never meet" if self.place.near else "none of this sense"
            )
        heading = [(f" {own.name} ", "strong"), (f" {size}  ", "faint")]
        phrases = (
            ""
            if self.place.near or self.place.sense
            else ", ".join(f"{phrase.text} {phrase.count}" for phrase in own.phrases)
        )
        return [*heading, (fit(phrases, max(0, width - 1 - length(heading))), "accent")]

    def _block(self, era: int, width: int, height: int) -> list[Line]:
        uses = len(self._concordance(era))
        lines = [self._heading(era, width)]
        top = max(0, self._row - height + 2) if era == self._era else 0
        for row in range(top, min(uses, top + height - 1)):
            passage = self._passage(era, row)
            is_chosen = era == self._era and row == self._row
            margin = f"{'▸' if is_chosen else ' '}{passage.year or '':>4} {passage.sense or '':<2}"
            line = lined_up(passage, margin, width, cells(self.place.word))
            lines.append(highlighted(line) if is_chosen and self.has_focus else line)
        return lines + [[]] * (height - len(lines))

    def _reading(self, width: int, height: int) -> list[Line]:
        """The chosen passage in full, or as much as fits around the word."""
        concordance = self._concordance(self._era)
        if not concordance:
            return []
        passage = concordance.get(self._row, _CONTEXTS[self._breadth])
        sense = f" · sense {passage.sense}" if passage.sense else ""
        return in_full(passage, f"{self._row + 1}/{len(concordance):,}{sense}", width, height)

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
        eras = range(len(self.study.eras) if self.place.word else 0)
        return plain([passage for era in eras for passage in self._concordance(era).first(_SAVED)])
