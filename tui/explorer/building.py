"""A build inside the explorer: a preview of the eras, then progress that can be cancelled."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from textual.binding import Binding, BindingType
from textual.message import Message

from ...engine.plan.recipe import RECIPES
from ...engine.plan.study_file import load_plans
from ...engine.progress import CancelledError, Monitor, Status
from ...engine.study.opening import ToBuild
from ...engine.study.study import Study
from ...errors import NO_MEMORY, SemdriftError
from ..grids import eras_grid
from .frame import Ask
from .pages import PROSE, Overlay, Page

if TYPE_CHECKING:
    from ...engine.pipeline.inspect import Inspection


@dataclass
class Built(Message):
    study: Study


@dataclass
class Failed(Message):
    error: SemdriftError


@dataclass
class News(Message):
    """From the worker thread."""

    monitor: Monitor
    content: "Status | str | Inspection | SemdriftError"


class BuildScreen(Overlay):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "build", "Build"),
        Binding("e", "eras", "Eras"),
        Binding("r", "recipe", "Recipe"),
        Binding("escape", "app.close", "Cancel"),
    ]

    def __init__(self, wanted: ToBuild, jobs: int | None, force: bool, preview: bool) -> None:
        self._page = Page("", [])
        super().__init__(self._page)
        self._plans, self._jobs, self._is_building = wanted.plans, jobs, not preview
        self._as_built, self._force = wanted.as_built, force
        self._monitor = Monitor()
        self._lines: list[tuple[str, str]] = []

    def on_mount(self) -> None:
        self._start()

    def on_unmount(self) -> None:
        self._monitor.cancel()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (self._is_building and action in ("build", "eras", "recipe"))

    def _start(self) -> None:
        plan = self._plans[0]
        self._monitor.cancel()

        def report(content: Any) -> None:
            self.post_message(News(monitor, content))

        self._monitor = monitor = Monitor(report, report)
        self._page.title = f"{'Building' if self._is_building else 'New study'}: {plan.name}, recipe {plan.recipe_name}"
        self._lines = [(plan.credit or str(plan.source.path), PROSE), ("", "")]
        self._show([])
        self.refresh_keys()
        job = self._build if self._is_building else self._inspect

        def work() -> None:
            try:
                job(monitor, report)
            except CancelledError:
                pass
            except SemdriftError as error:
                report(error)
            except (OSError, MemoryError) as error:
                report(SemdriftError(NO_MEMORY if isinstance(error, MemoryError) else str(error)))

        self.run_worker(work, thread=True)

    def _inspect(self, monitor: Monitor, report: Callable[[Any], None]) -> None:
        from ...engine.pipeline.inspect import inspect

        report(inspect(self._plans[0], 1, monitor))

    def _build(self, monitor: Monitor, _report: Callable[[Any], None]) -> None:
        from ...engine.pipeline.build import build

        studies = [build(plan, monitor, self._jobs, force=self._force) for plan in self._plans]
        self.post_message(Built(studies[0]))

    def on_news(self, news: News) -> None:
        content = news.content
        if news.monitor is not self._monitor:
            return
        if isinstance(content, Status):
            done = round(content.fraction * 40)
            self._show([("█" * done + "░" * (40 - done), "accent"), (str(content), "strong")])
        elif isinstance(content, str):
            self._lines.append((content, PROSE))
            self._show([])
        elif isinstance(content, SemdriftError) and self._as_built:
            notice = f"'{self._as_built.name}' no longer builds, so it opens as it was built. {content}"
            self.post_message(Built(Study(self._as_built.manifest, notice)))
        elif isinstance(content, SemdriftError):
            self._is_building = False
            self.refresh_keys()
            self._show([("That cannot be built.", "bad"), (str(content), PROSE)])
            self.post_message(Failed(content))
        else:
            self._show(_preview(content))

    def _show(self, last: list[tuple[str, str]]) -> None:
        self._page.content = [*self._lines, *[("", "")] * (len(self._lines) > 2), *last]
        self._page.redraw()

    def action_build(self) -> None:
        self._is_building = True
        self._start()

    def _replan(self, **options: str) -> None:
        if request := self._plans[0].request:
            self._plans, self._as_built = load_plans(request.source, request.options | options), None
        self._start()

    def action_eras(self) -> None:
        written = self._plans[0].source.eras.written
        label = "Eras (1950-1979,1980- or every:10 or equal:4)"
        self.post_message(Ask(label, lambda eras: self._replan(eras=eras), written if isinstance(written, str) else ""))

    def action_recipe(self) -> None:
        names = list(RECIPES)
        self._replan(recipe=names[(names.index(self._plans[0].recipe_name) + 1) % len(names)])


def _preview(found: "Inspection") -> list[tuple[str, str]]:
    from ...engine.corpus.eras.sorting import describe_skipped

    header, *rows = eras_grid(found).lines()
    ready = f"Press Enter to build{describe_skipped(found.skipped)}."
    return [
        *((note, PROSE) for note in found.notes),
        ("", ""),
        (header, "faint"),
        *((row, "") for row in rows),
        ("", ""),
        (ready, PROSE),
    ]
