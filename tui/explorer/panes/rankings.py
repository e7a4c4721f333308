"""The words that moved most and least, the watch list, the words that arrive and vanish, and the turns."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.message import Message

from ....engine.answers.plain import Row
from ....engine.answers.ranking import LISTS, MEASURES
from ....engine.measures.noise import VERDICTS
from ....engine.progress import Monitor
from ....engine.study.study import Study
from ....errors import SemdriftError
from ...text import fit
from ..messages import Ask
from ..place import Place
from ..widgets.lines import Line, paragraph
from ..widgets.listing import Listing
from .pane import Pane
from .spec import Beside, Column, PaneSpec, Slot
from .word_lists import WORD, RankedList, TurnList, WordList

_LISTS = (*LISTS, "turns")


class TimelinePrepared(Message):
    pass


@dataclass(frozen=True)
class _Asked:
    """What the keys have chosen."""

    by: str = "excess"
    least: bool = False
    show: str = "ranked"
    verdict: str = ""
    filter: str = ""  # as typed: some of the word, and the fewest uses as in >100

    def filters(self) -> dict[str, Any]:
        containing, min_count = self.filter, 0
        if fewest := re.search(r">=?\s*(\d{0,9})", self.filter):
            containing = self.filter.replace(fewest[0], "")
            min_count = int(fewest[1] or 0)
        return {"containing": containing.strip(), "min_count": min_count}

    def options(self) -> dict[str, Any]:
        return {"by": self.by, "least": self.least, "show": self.show, "verdict": self.verdict} | self.filters()


def _after(value: str, choices: tuple[str, ...], step: int = 1) -> str:
    return choices[(choices.index(value) + step) % len(choices)]


class RankingsPane(Pane, Listing):
    SPEC = PaneSpec(
        name="rankings", title="Rankings", keys="3,r", slot=Slot(Column.LISTS, "3fr"), beside=Beside("word")
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Open", tooltip="Open the word's neighbours"),
        Binding("b", "by", "By", tooltip="Rank by excess, drift or second-order change"),
        Binding("o", "order", "Order", tooltip="Most or least moved first"),
        Binding("right,l", "list(1)", "List", tooltip="Next list: ranked, watched, arrived, vanished, turns"),
        Binding("left,h", "list(-1)", "Previous list", show=False),
        Binding("f", "filter", "Filter", tooltip="Filter by text, and by uses as in >100"),
        Binding("v", "verdict", "Verdict", show=False, tooltip="Filter by verdict"),
    ]

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self._asked = _Asked()
        self._list: WordList | None = None
        self._is_preparing = False

    @property
    def shown(self) -> WordList | None:
        """None while the timeline is being made."""
        answers, place = self.study.answers, self.place
        if self._list is None and self._asked.show != "turns":
            self._list = RankedList(
                answers.ranking(place.start, place.end, **self._asked.options()), answers.has_control
            )
        elif self._list is None and (answers.has_timeline or not answers.has_text):  # with no text, it says why not
            self._list = TurnList(answers.timeline(**self._asked.filters()))
        return self._list

    def place_changed(self, before: Place) -> None:
        if (before.start, before.end) != (self.place.start, self.place.end):
            with suppress(SemdriftError):  # drawing will say it
                self._ask_for()
        elif self._asked.show == "watch":
            self._list = None

    def _ask_for(self, **changes: Any) -> None:
        self._asked = replace(self._asked, **changes)
        self._list = None
        self.cursor = 0
        self.redraw()
        answers = self.study.answers
        if self._asked.show == "turns" and answers.has_text and not answers.has_timeline and not self._is_preparing:
            self._is_preparing = True
            self.work.start("Finding every word's turn", self._prepare)
        if self.is_current:
            self.action_move(0)

    def _prepare(self, monitor: Monitor) -> TimelinePrepared:
        self.study.answers.prepare_timeline(monitor)
        return TimelinePrepared()

    def on_timeline_prepared(self) -> None:
        if self._asked.show == "turns":
            self._ask_for()

    def on_work_failed(self) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        self._is_preparing = False

    def row_count(self) -> int:
        return len(self.shown or [])

    def header(self, width: int) -> list[Line]:
        if (shown := self.shown) is None:
            waiting = "Every word's senses are being read, once. Carry on meanwhile."
            return [self.rule(TurnList.title, "", width), *paragraph(waiting, width, "faint")]
        filters = " ".join(filter(None, [self._asked.filter, self._asked.verdict]))
        position = f"{self.cursor + 1:,}/{len(shown):,}" if shown else "none"
        lines = [self.rule(shown.title, f"{filters} · {position}" if filters else position, width)]
        if not shown:
            is_unwatched = self._asked.show == "watch" and not filters
            return lines + paragraph(
                "Press w on any word to watch it." if is_unwatched else "No word fits.", width, "faint"
            )
        return lines + [[(f"  {'word':<{WORD}}", "faint"), *line] for line in shown.heading(width - WORD - 2)]

    def footer(self, width: int) -> list[Line]:
        return [] if self.shown is None else self.shown.footer(width)[: 2 if self.size.height < 16 else 3]

    def row(self, index: int, width: int) -> Line:
        assert self.shown
        word = self.shown.word(index)
        return [
            (("★" if word in self.watched else " ") + fit(word, WORD), ""),
            *self.shown.row(index, width - WORD - 1),
        ]

    def cursor_moved(self) -> None:
        if self.shown:
            self.follow(word=self.shown.word(self.cursor))

    def action_choose(self) -> None:
        if self.shown:
            self.go(pane="senses" if self._asked.show == "turns" else "word", word=self.shown.word(self.cursor))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._asked.show != "turns" or action not in ("by", "order", "verdict")

    def action_by(self) -> None:
        has_excess = self.study.answers.has_control and not self._asked.least
        choices = tuple(name for name in MEASURES if has_excess or name != "excess")
        self._ask_for(by=_after(self._asked.by if self._asked.by in choices else choices[0], choices))

    def action_order(self) -> None:
        self._ask_for(least=not self._asked.least)

    def action_list(self, step: int) -> None:
        self._ask_for(show=_after(self._asked.show, _LISTS, step))
        self.refresh_bindings()

    def action_verdict(self) -> None:
        counts = self.study.answers.ranking(self.place.start, self.place.end).verdicts
        present = [verdict for verdict in VERDICTS if counts[verdict] or verdict == self._asked.verdict]
        self._ask_for(verdict=_after(self._asked.verdict, ("", *present)))

    def action_filter(self) -> None:
        def apply(text: str) -> None:
            with suppress(SemdriftError):
                self._ask_for(filter=text)

        self.tell(Ask("Filter by text, and by uses as in >100", apply, self._asked.filter, is_live=True))

    def rows(self) -> list[Row]:
        return self.shown.rows() if self.shown else []
