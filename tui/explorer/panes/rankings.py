"""The words that moved most and least, the watch list, and the words that arrive and vanish."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from textual.binding import Binding, BindingType

from ....engine.answers.plain import Row
from ....engine.answers.ranking import LISTS, MEASURES, Ranking
from ....engine.measures.noise import VERDICTS
from ....engine.study.study import Study
from ....engine.wording import chance, shown
from ....errors import SemdriftError
from ...text import fit
from ..messages import Ask
from ..place import Place
from ..widgets.bars import VERDICT_ROLES, drift_bar, short
from ..widgets.lines import Line, paragraph
from ..widgets.listing import Listing
from .pane import Pane
from .spec import Beside, Column, PaneSpec, Slot

_WORD = 17  # cells
_LEGENDS = ("▒ noise band  █ beyond", "▒ noise band")  # the first that fits


@dataclass(frozen=True)
class _Asked:
    """What the keys have chosen."""

    by: str = "excess"
    least: bool = False
    show: str = "ranked"
    verdict: str = ""
    filter: str = ""  # as typed: some of the word, and the fewest uses as in >100

    def options(self) -> dict[str, Any]:
        containing, min_count = self.filter, 0
        if fewest := re.search(r">=?\s*(\d{0,9})", self.filter):
            containing = self.filter.replace(fewest[0], "")
            min_count = int(fewest[1] or 0)
        chosen = {"by": self.by, "least": self.least, "show": self.show, "verdict": self.verdict}
        return chosen | {"containing": containing.strip(), "min_count": min_count}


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
        Binding("right,l", "list(1)", "List", tooltip="Next list: ranked, watched, arrived, vanished"),
        Binding("left,h", "list(-1)", "Previous list", show=False),
        Binding("f", "filter", "Filter", tooltip="Filter by text, and by uses as in >100"),
        Binding("v", "verdict", "Verdict", show=False, tooltip="Filter by verdict"),
    ]

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self._asked = _Asked()
        self._ranking: Ranking | None = None
        self._scale = 1.0

    @property
    def ranking(self) -> Ranking:
        if self._ranking is None:
            self._ranking = self.study.answers.ranking(self.place.start, self.place.end, **self._asked.options())
            self._scale = self._ranking.largest_drift
        return self._ranking

    def place_changed(self, before: Place) -> None:
        if (before.start, before.end) != (self.place.start, self.place.end):
            with suppress(SemdriftError):  # drawing will say it
                self._ask_for()
        elif self._asked.show == "watch":
            self._ranking = None

    def _ask_for(self, **changes: Any) -> None:
        self._asked = replace(self._asked, **changes)
        self._ranking = None
        self.cursor = 0
        self.redraw()
        if self.is_current:
            self.action_move(0)

    def row_count(self) -> int:
        return len(self.ranking)

    def _bar_width(self, width: int) -> int:
        return max(0, min(30, width - _WORD - (50 if width >= 76 else 36)))

    def header(self, width: int) -> list[Line]:
        ranking, options = self.ranking, self.ranking.options
        filters = " ".join(filter(None, [self._asked.filter, options.verdict]))
        position = f"{self.cursor + 1:,}/{len(ranking):,}" if ranking else "none"
        lines = [self.rule(ranking.title, f"{filters} · {position}" if filters else position, width)]
        if not ranking:
            empty = "Press w on any word to watch it." if options.show == "watch" and not filters else "No word fits."
            return lines + paragraph(empty, width, "faint")
        if options.show in ("arrived", "vanished"):
            return [*lines, [(f"  {'word':<{_WORD}}{'uses then':>10}{'uses now':>10}", "faint")]]
        bar = self._bar_width(width - 1)
        legend = ""
        if self.study.answers.has_control:
            legend = next((text for text in _LEGENDS if len(text) <= bar), "")
        names = f"  {'word':<{_WORD}}drift {fit(legend, bar)} excess  2nd      q  verdict "
        return [*lines, [(names + (f"{'uses':>9}" if width > 76 else ""), "faint")]]

    def footer(self, width: int) -> list[Line]:
        notes = self.ranking.notes[: 1 if self.size.height < 16 else 2]
        return [[(f" {self.ranking.summary}", "faint")], *([(f" {note}", "warning")] for note in notes)]

    def row(self, index: int, width: int) -> Line:
        change = self.ranking[index]
        star = "★" if change.word in self.watched else " "
        word = (star + fit(change.word, _WORD), "")
        drift = (f" {short(change.drift)} ", "")
        if self._asked.show in ("arrived", "vanished"):
            return [word, ("".join(shown(n, ",").rjust(10) for n in (change.count_from, change.count_to)), "")]
        if change.verdict is None:
            return [word, drift, (change.reason, "faint")]
        uses = "" if change.count_from is None or width < 76 else f"{change.count_from:>6}→{change.count_to}"
        return [
            word,
            drift,
            *drift_bar(change, self._bar_width(width), self._scale),
            (f" {shown(change.excess, '+.2f'):>6} {short(change.second_order)} {chance(change.q):>6}  ", ""),
            (f"{change.verdict:<8}", VERDICT_ROLES[change.verdict]),
            (uses, "faint"),
        ]

    def cursor_moved(self) -> None:
        self.follow(word=self.ranking[self.cursor].word)

    def action_choose(self) -> None:
        if self.ranking:
            self.go(pane="word", word=self.ranking[self.cursor].word)

    def action_by(self) -> None:
        has_excess = self.study.answers.has_control and not self._asked.least
        self._ask_for(by=_after(self.ranking.options.by, MEASURES if has_excess else MEASURES[1:]))

    def action_order(self) -> None:
        self._ask_for(least=not self._asked.least)

    def action_list(self, step: int) -> None:
        self._ask_for(show=_after(self._asked.show, LISTS, step))

    def action_verdict(self) -> None:
        present = [verdict for verdict in VERDICTS if self.ranking.verdicts[verdict] or verdict == self._asked.verdict]
        self._ask_for(verdict=_after(self._asked.verdict, ("", *present)))

    def action_filter(self) -> None:
        def apply(text: str) -> None:
            with suppress(SemdriftError):
                self._ask_for(filter=text)

        self.tell(Ask("Filter by text, and by uses as in >100", apply, self._asked.filter, is_live=True))

    def rows(self) -> list[Row]:
        return self.ranking.rows()
