"""A word's neighbours in every era, side by side."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType

from ...engine.answers.plain import Row
from ...engine.answers.word import Neighbour
from ...engine.study.study import Study
from ...engine.wording import plural, shown
from ..grids import MARKS, mark, with_spread
from ..text import cells, fit
from .lines import VERDICT_ROLES, EraWindow, Line, abreast, between, drift_bar, highlighted, paragraph, short
from .pane import Pane, Place
from .sheet import Steerable

_NARROWEST, _WIDEST, _WITH_COUNTS = 20, 38, 28


class WordPane(Pane, Steerable):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Go to", tooltip="Go to the chosen neighbour"),
        Binding("m", "meet", "Where they meet", tooltip="Passages that hold the word and the chosen neighbour"),
        Binding("right,l", "era(1)", "Next era", show=False),
        Binding("left,h", "era(-1)", "Previous era", show=False),
    ]

    def __init__(self, study: Study) -> None:
        super().__init__(study, "word")
        self._era, self._row, self._window = len(study.eras) - 1, 0, EraWindow()
        self._eras: list[int] = []  # as last drawn, like the next three
        self._column_width, self._first_line, self._top = 1, 0, 0

    def place_changed(self, before: Place) -> None:
        if before.end != self.place.end:
            self._era = self.study.eras.index(self.place.end)
        if before.word != self.place.word:
            self._row = 0

    @property
    def chosen(self) -> Neighbour | None:
        neighbours = self.view.eras[self._era].neighbours if self.place.word else []
        return neighbours[min(self._row, len(neighbours) - 1)] if neighbours else None

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.place.word:
            return [self.rule("Neighbours", "", width), *paragraph("Press / to search for a word.", width, "faint")]
        view = self.view
        self._eras = self._window.visible(len(view.eras), width // _NARROWEST, self._era)
        self._column_width = min(_WIDEST, width // len(self._eras))
        aside = f"{view.change.start} → {view.change.end}"
        if len(self._eras) < len(view.eras):
            aside += f" · {len(self._eras)} of {len(view.eras)} eras ←→"
        lines = [self.rule(view.word + " ★" * (view.word in self.watched), aside, width), self._measures(width)]
        lines += paragraph(view.meaning, width, VERDICT_ROLES.get(view.change.verdict or "", "faint"))[:2]
        longest = max(len(era.neighbours) for era in view.eras)
        is_roomy = height >= len(lines) + longest + 6
        lines += self._remarks(width, max(1, height - len(lines) - longest - 6))
        lines += [[]] * is_roomy
        self._first_line = len(lines) + 2
        room = max(1, height - self._first_line - 2 * is_roomy)
        self._top = max(0, self._row - room + 1)
        lines += abreast([self._column(era, room) for era in self._eras], self._column_width, "│")
        if is_roomy:
            lines += [[]] * (height - len(lines) - 2) + [self._detail(), self._legend(width)]
        return lines

    def _measures(self, width: int) -> Line:
        change, view = self.view.change, self.view
        if change.drift is None:
            span = f" drift {view.drift:.2f} from {' to '.join(view.drift_eras)}" if view.drift is not None else ""
            return [(span, "")]
        figures = [f"noise to {change.noise_band:.2f}"] if change.noise_band is not None else []
        figures += [f"2nd order {with_spread(change.second_order, change.second_order_spread, '.2f')}"] * bool(
            change.verdict
        )
        scale = max(1, change.drift, change.noise_band or 0)
        bar = drift_bar(change, max(0, min(30, width - 58)), scale)
        return [
            (f" drift {with_spread(change.drift, change.drift_spread, '.2f')} ", "strong"),
            *bar,
            (" " + " · ".join(figures), ""),
        ]

    def _remarks(self, width: int, room: int) -> list[Line]:
        note, warnings = self.notes.get(self.view.word), filter(None, [*self.view.warnings, self.view.masking])
        lines = paragraph(f"✎ {note}", width, "accent") if note else []
        lines += [line for warning in warnings for line in paragraph(f"! {warning}", width, "warning")]
        if len(lines) > room:
            lines[room - 1] = [
                (fit(lines[room - 1][0][0], width - 8).rstrip(), lines[room - 1][0][1]),
                (" (more)", "faint"),
            ]
        return lines[:room]

    def _column(self, era: int, room: int) -> list[Line]:
        own, width = self.view.eras[era], self._column_width - 1
        step = self.view.steps[era - 1].drift if era else None
        uses = plural(own.count, "use") if own.count else ""
        lines = [
            [(" " + fit(own.name, width).rstrip(), "title" if self.has_focus and era == self._era else "strong")],
            between(
                [(f" {uses}", "faint")], [(f"step {short(step).strip()}", "accent")] if step is not None else [], width
            ),
        ]
        if own.lack:
            return lines + paragraph(
                ("… " if own.count else "∅ ") + own.lack, width + 1, "warning" if own.count else "faint"
            )
        for row, neighbour in enumerate(own.neighbours[self._top : self._top + room], self._top):
            figures = short(neighbour.similarity) + (f" {neighbour.runs}" if self.view.runs > 1 else "")
            if self._column_width >= _WITH_COUNTS and neighbour.count is not None:
                figures += f"/{self.view.runs}" * (self.view.runs > 1) + f" {neighbour.count:>5}"
            role = "good" if neighbour.arrived else "bad" if neighbour.leaves else ""
            line = [(f" {mark(neighbour)}{fit(neighbour.word, width - cells(figures) - 1)}", role), (figures, "faint")]
            is_chosen = self.has_focus and era == self._era and row == min(self._row, len(own.neighbours) - 1)
            lines.append(highlighted([("▸" + line[0][0][1:], ""), line[1]]) if is_chosen else line)
        return lines

    def _detail(self) -> Line:
        if not self.has_focus or not (neighbour := self.chosen):
            return []
        facts = [f"similarity {shown(neighbour.similarity, '.2f')} in {self.study.eras[self._era]}"]
        facts += [plural(neighbour.count, "use")] if neighbour.count else []
        facts += [f"{neighbour.runs} of {self.view.runs} runs agree"] * (self.view.runs > 1)
        return [(f" {neighbour.word}: ", "strong"), (", ".join(facts), "")]

    def _legend(self, width: int) -> Line:
        figures = ["similarity", *["runs"] * (self.view.runs > 1), *["uses"] * (self._column_width >= _WITH_COUNTS)]
        return between([(f" {MARKS}", "faint")], [(f"figures: {', '.join(figures)} ", "faint")], width)

    def action_move(self, rows: int) -> None:
        count = len(self.view.eras[self._era].neighbours) if self.place.word else 0
        self._row = max(0, min(self._row + rows, count - 1))
        self.redraw()

    def action_era(self, step: int) -> None:
        self._era = max(0, min(self._era + step, len(self.study.eras) - 1))
        self.redraw()

    def action_choose(self) -> None:
        if neighbour := self.chosen:
            self.go(word=neighbour.word)

    def action_meet(self) -> None:
        if neighbour := self.chosen:
            self.go(pane="passages", near=neighbour.word)

    def clicked(self, event: events.Click) -> None:
        if event.y >= self._first_line and (column := event.x // self._column_width) < len(self._eras):
            self._era, self._row = self._eras[column], self._top + event.y - self._first_line
            self.action_move(0)
            if event.chain == 2:
                self.action_choose()

    def rows(self) -> list[Row]:
        return self.view.rows() if self.place.word else []
