"""The words that moved most and least, the watch list, and the words that arrive and vanish."""

import re
from contextlib import suppress
from typing import Any, ClassVar

from textual.binding import Binding, BindingType

from ...engine.answers.plain import Row
from ...engine.answers.ranking import LISTS, MEASURES, Ranking
from ...engine.measures.noise import VERDICTS
from ...engine.study.study import Study
from ...engine.wording import chance, shown
from ...errors import SemdriftError
from ..text import fit
from .frame import Ask
from .lines import VERDICT_ROLES, Line, drift_bar, paragraph, short
from .pane import Pane, Place
from .sheet import Listing

_WORD = 17


def _after(value: str, choices: tuple[str, ...], step: int = 1) -> str:
    return choices[(choices.index(value) + step) % len(choices)]


class RankingsPane(Pane, Listing):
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
        super().__init__(study, "rankings")
        self._options: dict[str, Any] = {"by": "excess", "least": False, "show": "ranked", "verdict": ""}
        self._filter = ""
        self._ranking: Ranking | None = None
        self._scale = 1.0

    @property
    def ranking(self) -> Ranking:
        if self._ranking is None:
            fewest = re.search(r">=?\s*(\d{0,9})", self._filter)
            text = self._filter.replace(fewest[0], "") if fewest else self._filter
            filters = {"containing": text.strip(), "min_count": int(fewest[1] or 0) if fewest else 0}
            self._ranking = self.study.answers.ranking(self.place.start, self.place.end, **self._options, **filters)
            self._scale = self._ranking.largest_drift
        return self._ranking

    def place_changed(self, before: Place) -> None:
        if (before.start, before.end) != (self.place.start, self.place.end):
            with suppress(SemdriftError):  # drawing will say it
                self._ask_for()
        elif self._options["show"] == "watch":
            self._ranking = None

    def _ask_for(self, **options: Any) -> None:
        self._options |= options
        self._ranking, self.cursor = None, 0
        self.redraw()
        if self.place.pane == "rankings":
            self.action_move(0)

    def row_count(self) -> int:
        return len(self.ranking)

    def _bar_width(self, width: int) -> int:
        return max(0, min(30, width - _WORD - (50 if width >= 76 else 36)))

    def header(self, width: int) -> list[Line]:
        ranking, options = self.ranking, self.ranking.options
        filters = " ".join(filter(None, [self._filter, options.verdict]))
        place = f"{self.cursor + 1:,}/{len(ranking):,}" if ranking else "none"
        lines = [self.rule(ranking.title, f"{filters} · {place}" if filters else place, width)]
        if not ranking:
            empty = "Press w on any word to watch it." if options.show == "watch" and not filters else "No word fits."
            return lines + paragraph(empty, width, "faint")
        if options.show in ("arrived", "vanished"):
            return [*lines, [(f"  {'word':<{_WORD}}{'uses then':>10}{'uses now':>10}", "faint")]]
        bar = self._bar_width(width - 1)
        legend = "▒ noise band" + "  █ beyond" * (bar > 21) if self.study.answers.has_control and bar > 11 else ""
        names = f"  {'word':<{_WORD}}drift {fit(legend, bar)} excess  2nd      q  verdict "
        return [*lines, [(names + (f"{'uses':>9}" if width > 76 else ""), "faint")]]

    def footer(self, width: int) -> list[Line]:
        notes = self.ranking.notes[: 1 if self.size.height < 16 else 2]
        return [[(f" {self.ranking.summary}", "faint")], *([(f" {note}", "warning")] for note in notes)]

    def row(self, index: int, width: int) -> Line:
        change = self.ranking[index]
        line = [(("★" if change.word in self.watched else " ") + fit(change.word, _WORD), "")]
        if self._options["show"] in ("arrived", "vanished"):
            return [*line, ("".join(shown(n, ",").rjust(10) for n in (change.count_from, change.count_to)), "")]
        if change.verdict is None:
            return [*line, (f" {short(change.drift)} ", ""), (change.reason, "faint")]
        uses = "" if change.count_from is None or width < 76 else f"{change.count_from:>6}→{change.count_to}"
        return [
            (line[0][0] + f" {short(change.drift)} ", ""),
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
        has_excess = self.study.answers.has_control and not self._options["least"]
        self._ask_for(by=_after(self.ranking.options.by, MEASURES if has_excess else MEASURES[1:]))

    def action_order(self) -> None:
        self._ask_for(least=not self._options["least"])

    def action_list(self, step: int) -> None:
        self._ask_for(show=_after(self._options["show"], LISTS, step))

    def action_verdict(self) -> None:
        present = [
            verdict for verdict in VERDICTS if self.ranking.verdicts[verdict] or verdict == self._options["verdict"]
        ]
        self._ask_for(verdict=_after(self._options["verdict"], ("", *present)))

    def action_filter(self) -> None:
        def apply(text: str) -> None:
            self._filter = text
            with suppress(SemdriftError):
                self._ask_for()

        self.tell(Ask("Filter by text, and by uses as in >100", apply, self._filter, is_live=True))

    def rows(self) -> list[Row]:
        return self.ranking.rows()
