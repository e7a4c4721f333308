"""A word's frequency and drift through the eras, and a map of its path among its neighbours."""

from contextlib import suppress
from typing import ClassVar

from textual.binding import Binding, BindingType

from ....engine.answers.plain import Row
from ....engine.answers.trajectory import Trajectory
from ....engine.study.study import Study
from ....engine.wording import shown
from ....errors import SemdriftError
from ...text import cells, fit
from ..messages import Ask
from ..widgets.bars import VERDICT_ROLES, drift_bar, short
from ..widgets.era_window import EraWindow
from ..widgets.frequency import form_lines, rate_plot
from ..widgets.lines import Line, abreast, paragraph
from ..widgets.listing import Steerable
from ..widgets.plots import load_library, path_map
from .pane import Pane
from .spec import EVIDENCE, PaneSpec


class TrajectoryPane(Pane, Steerable):
    SPEC = PaneSpec(
        name="trajectory",
        title="Trajectory",
        keys="t,6",
        about="The word's frequency, drift and path",
        slot=EVIDENCE,
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "compare", "Similarity to…", tooltip="Show the word's similarity to another in each era"),
    ]

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self._other = ""  # the word to which its similarity is shown
        self._era = len(study.eras) - 1
        self._window = EraWindow()

    @classmethod
    def title_for(cls, study: Study) -> str:
        with suppress(SemdriftError):  # the pane will name a damaged file
            return study.answers.terms.trajectory
        return cls.SPEC.title

    def on_mount(self) -> None:
        self.set_timer(0.1, lambda: self.run_worker(load_library, thread=True))  # after the first frame

    def _visible_eras(self, height: int) -> list[int]:
        return self._window.visible(len(self.study.eras), max(2, height // 2 - 2), self._era)

    def draw(self, width: int, height: int) -> list[Line]:
        if not self.place.word:
            return [self.rule(self.title_for(self.study), "", width)]
        if not self.has_one_word:
            return self._of_query(width, height)
        course = self.study.answers.trajectory(self.place.word)
        eras = self._visible_eras(height)
        aside = f"{len(eras)} of {len(self.study.eras)} eras ↑↓" if len(eras) < len(self.study.eras) else ""
        lines = [
            self.rule(f"{self.title_for(self.study)}: {course.word}", aside, width),
            *self._table(course, eras, width),
            [],
        ]
        room, half = height - len(lines) - 1, width // 2
        if room < 4 or half < 16:
            return lines
        chart = [
            [(" Its path (1 → last) among neighbours", "strong")],
            *path_map(course, self.study.eras, half - 1, room),
        ]
        if not course.frequency:
            return lines + abreast([chart], half)
        return lines + abreast([rate_plot(course.frequency.forms[0], half - 2, room + 1), chart], half)

    def _of_query(self, width: int, height: int) -> list[Line]:
        lines = [self.rule(f"Frequency: {self.place.word}", "", width)]
        if not (found := self.frequency()):
            return lines + paragraph("Reading…", width)
        lines += [*form_lines(found, width), []]
        forms, room = found.forms[: max(1, width // 38)], height - len(lines)
        each = width // len(forms)
        return lines + (abreast([rate_plot(form, each - 2, room) for form in forms], each) if room > 4 else [])

    def _table(self, course: Trajectory, eras: list[int], width: int) -> list[Line]:
        alike = self.study.similarity(course.word, self._other) if self._other else {}
        names = min(16, max(map(cells, self.study.eras)))
        other = fit(f"~{self._other}", 10, right=True) if alike else ""
        bar = max(0, min(24, width - names - 54 - cells(other)))
        scale = max(1, *(step.drift or 0 for step in course.steps))
        lines = [[(f"    {'era':<{names}} per million{other} from first  step", "faint")]]
        for era in eras:
            name = self.study.eras[era]
            step = course.steps[era - 1] if era else None
            figures = f"{shown(course.per_million[name], ',.0f'):>12}" + (f"{short(alike[name]):>10}" if alike else "")
            line = [(f"{era + 1:>3} {fit(name, names)}{figures}{short(course.from_first[name]):>11}", "")]
            if lack := self.view.eras[era].lack:
                line.append((f"  {lack}", "faint"))
            elif step and step.drift is not None:
                line += [(f"  {short(step.drift)} ", ""), *drift_bar(step, bar, scale)]
                line.append(
                    (
                        f" {self.study.answers.terms.verdict(step.verdict or 'unranked'):<8}",
                        VERDICT_ROLES[step.verdict or "untested"],
                    )
                )
                if step is course.largest_step and len(course.steps) > 1:
                    line.append((" ◀ largest", "accent"))
            lines.append(line)
        return lines

    def action_move(self, rows: int) -> None:
        showing = self._visible_eras(self.size.height)
        edge = showing[-1] if rows > 0 else showing[1]  # the first era always shows, so it is no edge
        self._era = max(1, min(edge + rows, len(self.study.eras) - 1))
        self.redraw()

    def action_compare(self) -> None:
        def choose(word: str) -> None:
            self._other = self.study.answers.word(word).word if word else ""
            self.redraw()

        self.tell(Ask("Similarity to which word", choose, self._other))

    def rows(self) -> list[Row]:
        answers, word = self.study.answers, self.place.word
        return answers.trajectory(word).rows() if self.has_one_word else answers.frequency(word).rows() if word else []
