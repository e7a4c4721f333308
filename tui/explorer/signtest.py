"""The sign test, and the anchors that a user tries on the spot."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from ...engine.answers.plain import Row
from ...engine.answers.signtest import ShiftResult, SignTest
from ...engine.plan.shifts import Shift
from ...engine.study.study import Study
from ...engine.wording import shown
from ..formats import as_csv, free_path, write_text
from ..grids import senses
from ..text import fit
from .frame import Ask
from .lines import Line, paragraph, signed_bar
from .pane import Pane
from .sheet import Listing, Say

OUTCOME_ROLES = {"hit": "good", "miss": "bad"}


class SignTestPane(Pane, Listing):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Open", tooltip="See the shift's pull in every era, and each anchor's part"),
        Binding("W", "write_trials", "Save trials", tooltip="Save the anchors that you tried as a shifts file"),
    ]

    def __init__(self, study: Study) -> None:
        super().__init__(study, "signtest")
        self._test: SignTest | None = None
        self._trials: list[ShiftResult] = []

    @property
    def test(self) -> SignTest:
        if self._test is None:
            self._test = self.study.sign_test()
        return self._test

    @property
    def shifts(self) -> list[ShiftResult]:
        """Trials are measured one by one, and so can never join the test."""
        return self.test.shifts + self._trials

    def try_shift(self, shift: Shift) -> None:
        self._trials += self.study.sign_test([shift]).shifts
        self.cursor = len(self.shifts) - 1
        self.go(pane="signtest", shift=self._trials[-1])

    def row_count(self) -> int:
        return len(self.shifts)

    def _senses_width(self, width: int) -> int:
        return max(0, min(50, width - 55))

    def header(self, width: int) -> list[Line]:
        place = f"{self.cursor + 1}/{len(self.shifts)}" if self.shifts else ""
        lines = [self.rule("Sign test", place, width), *paragraph(self.test.summary, width, "strong")]
        if not self.shifts:
            return lines + paragraph("Press a on any word to try anchors, or build with --shifts FILE.", width, "faint")
        names = (
            f"  {'word':<14} {fit('old → new', self._senses_width(width - 1))}{'Δ':>6} {'old │ new':^15} result  runs"
        )
        return [*lines, [(names, "faint")]]

    def row(self, index: int, width: int) -> Line:
        shift = self.shifts[index]
        line = [(f" {fit(shift.word, 14)} ", ""), (fit(senses(shift), self._senses_width(width)), "faint")]
        if shift.delta is None:
            return [line[0], (f"untestable: {shift.reason}", "warning")]
        role = OUTCOME_ROLES.get(shift.outcome, "faint")
        runs = f"{shift.runs_agree}/{self.test.runs}" if self.test.runs > 1 else ""
        late = shift.status if shift.status in ("added", "edited") else ""
        return [
            *line,
            (f"{shown(shift.delta, '+.2f'):>6} ", ""),
            *signed_bar(shift.delta, 7, max(abs(other.delta or 0) for other in self.shifts), role),
            (f" {shift.outcome:<7} ", role),
            (runs + " !" * bool(shift.turns_on) + f" {late}", "faint"),
        ]

    def cursor_moved(self) -> None:
        self.follow(shift=self.shifts[self.cursor], word=self.shifts[self.cursor].form)

    def action_choose(self) -> None:
        if self.shifts:
            self.go(pane="shift", shift=self.shifts[self.cursor])

    def action_write_trials(self) -> None:
        def write(name: str) -> None:
            path = free_path(name)
            write_text(path, as_csv([trial.shift.as_row() for trial in self._trials]))
            self.tell(Say(f"Saved {path.resolve()}. Its shifts are marked exploratory."))

        self.tell(
            Ask("Save the trials as", write, "trials.csv") if self._trials else Say("Press a to try anchors first.")
        )

    def rows(self) -> list[Row]:
        return self.test.rows()
