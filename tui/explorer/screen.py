"""A study on screen: which panes show, which has the keys, and the way back and forward."""

from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message

from ...engine.plan.shifts import Shift, split_words
from ...engine.progress import CancelledError, Monitor
from ...engine.study.study import Study
from ...errors import SemdriftError
from ..grids import comparison_lines
from .frame import Ask, Frame
from .lines import Line, between, length
from .pages import PROSE, Choice, Menu, Overlay, Page
from .pane import Go, Pane, Place
from .passages import PassagesPane
from .rankings import RankingsPane
from .search import SearchPane
from .sheet import Listing, Say, Sheet
from .shift import ShiftPane
from .signtest import SignTestPane
from .trajectory import TrajectoryPane
from .word import WordPane

TABS = {
    "search": "Search",
    "word": "Word",
    "rankings": "Rankings",
    "signtest": "Sign test",
    "passages": "Passages",
    "trajectory": "Trajectory",
}

_ALL_AT_ONCE = (150, 36)  # the smallest window that shows the four main panes together
_BESIDE = {"search": "word", "rankings": "word", "signtest": "shift"}  # in a smaller one


@dataclass
class Compared(Message):
    lines: list[str]


class TabLine(Sheet):
    def __init__(self, study: str) -> None:
        super().__init__("tabs")
        self._study, self.current = study, ""
        self._ends: dict[str, int] = {}

    def draw(self, width: int, height: int) -> list[Line]:
        line: Line = []
        for number, (pane, name) in enumerate(TABS.items(), 1):
            is_current = pane == self.current.replace("shift", "signtest")
            line.append((f" {number} {name} " if is_current or width >= 70 else f" {number} ", "cursor" * is_current))
            self._ends[pane] = length(line)
        return [between(line, [(f"{self._study} ", "strong")], width)]

    def clicked(self, event: events.Click) -> None:
        if pane := next((pane for pane, end in self._ends.items() if event.x < end), None):
            self.post_message(Go({"pane": pane}))


class StudyScreen(Frame):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash,1", "pane('search')", "Search", tooltip="Search for a word"),
        Binding("2", "pane('word')", "Word", show=False, tooltip="The word's neighbours in every era"),
        Binding("3,r", "pane('rankings')", "Rankings", show=False),
        Binding("4", "pane('signtest')", "Sign test", show=False),
        Binding("p,5", "pane('passages')", "Passages", tooltip="The word's sentences in every era"),
        Binding("t,6", "pane('trajectory')", "Trajectory", show=False, tooltip="The word's frequency, drift and path"),
        Binding("tab", "next_pane(1)", "Next pane", show=False),
        Binding("shift+tab", "next_pane(-1)", "Previous pane", show=False),
        Binding("escape,backspace,left_square_bracket", "back", "Back"),
        Binding("right_square_bracket", "forward", "Forward", show=False),
        Binding("e", "eras", "Eras", tooltip="Choose the two eras to compare"),
        Binding("w", "watch", "Watch", tooltip="Put the word on the watch list, or take it off"),
        Binding("n", "note", "Note", tooltip="Write a note on the word"),
        Binding("a", "try_anchors", "Try anchors", tooltip="Try anchors for the word, as an exploratory shift"),
        Binding("i", "card", "Model card", show=False, tooltip="Model card: the data, the settings, what can mislead"),
        Binding("c", "compare", "Compare", show=False, tooltip="Compare the study with its variants"),
    ]

    def __init__(self, study: Study) -> None:
        super().__init__()
        self.study, self._tabs = study, TabLine(study.name)
        self._search, self._signtest = SearchPane(study), SignTestPane(study)
        lists = [self._search, RankingsPane(study), self._signtest]
        details = [WordPane(study), PassagesPane(study), TrajectoryPane(study), ShiftPane(study)]
        self.panes: dict[str, Pane] = {str(pane.id): pane for pane in lists + details}
        self._columns = Vertical(*lists, id="lists"), Vertical(*details, id="details")
        self.place = Place("rankings", study.eras[0], study.eras[-1])
        self._past: list[Place] = []
        self._future: list[Place] = []
        self._evidence = "passages"  # what shows below the word, where there is room
        self._notebook: tuple[list[str], dict[str, str]] = [], {}
        self._background, self._ranking = Monitor(), Monitor()

    def body(self) -> ComposeResult:
        yield self._tabs
        yield Horizontal(*self._columns, id="panes")

    def on_mount(self) -> None:
        self.call_after_refresh(self.say, self.study.notice)
        try:
            self._read_notebook()
            if ranking := self.study.answers.ranking():
                self.place = replace(self.place, word=ranking[0].word)
        except SemdriftError as error:
            self.say(str(error))
        self._settle()
        self.set_timer(0.1, lambda: self.run_worker(self._warm, thread=True))

    def _warm(self) -> None:
        import_module("textual_plotext")
        with suppress(SemdriftError):  # the pane that needs a damaged file will name it
            self.study.answers.warm(self._background.tick)

    def on_unmount(self) -> None:
        self._background.cancel()
        self._ranking.cancel()

    def on_resize(self) -> None:
        self._arrange()

    def _read_notebook(self) -> None:
        self._notebook = self.study.notebook.watched(), self.study.notebook.notes()

    def _settle(self) -> None:
        """Make the screen show `self.place`."""
        pane = self.panes[self.place.pane]
        if self.place.pane in ("passages", "trajectory", "signtest", "shift"):
            self._evidence = self.place.pane.replace("signtest", "shift")
        elif self._evidence == "shift":
            self._evidence = "passages"
        self._arrange()
        for each in self.panes.values():
            each.show(self.place, *self._notebook)
        if self._tabs.current != self.place.pane:
            self._tabs.current = self.place.pane
            self._tabs.redraw()
            self.set_focus(self._search.field if pane is self._search else pane, scroll_visible=False)

    def _arrange(self) -> None:
        width, height, current = *self.app.size, self.place.pane
        is_large = width >= _ALL_AT_ONCE[0] and height >= _ALL_AT_ONCE[1]
        showing = {"search", "rankings", "signtest", "word", self._evidence} if is_large else {current}
        if not is_large and height >= 16:
            showing.add(_BESIDE.get(current, self._evidence if current == "word" and height >= 40 else current))
        self.set_class(is_large, "large")
        for name, pane in self.panes.items():
            pane.display = name in showing
        for column in self._columns:
            column.display = any(pane.display for pane in column.children)

    def on_go(self, message: Go) -> None:
        changes: dict[str, Any] = (
            {"near": ""} if message.changes.get("word", self.place.word) != self.place.word else {}
        )
        place = replace(self.place, **changes | message.changes)
        if message.is_step and place != self.place:
            self._past, self._future = [*self._past[-200:], self.place], []
        self.place = place
        self._settle()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        """A click gives a pane the keys."""
        pane = next((node for node in event.widget.ancestors_with_self if isinstance(node, Pane)), None)
        if pane and event.widget is self.focused and pane.id != self.place.pane:
            self.on_go(Go({"pane": pane.id}))

    def action_pane(self, name: str) -> None:
        if name == "search":
            self._search.field.select_all()
        self.on_go(Go({"pane": name, "near": ""}))
        if name == "signtest" and isinstance(pane := self.panes[name], Listing):
            pane.action_move(0)

    def action_next_pane(self, step: int) -> None:
        names = list(TABS)
        self.action_pane(names[(names.index(self.place.pane.replace("shift", "signtest")) + step) % len(names)])

    def action_back(self) -> None:
        self._travel(self._past, self._future)

    def action_forward(self) -> None:
        self._travel(self._future, self._past)

    def _travel(self, towards: list[Place], behind: list[Place]) -> None:
        if towards:
            behind.append(self.place)
            self.place = towards.pop()
            self._settle()

    def action_eras(self) -> None:
        def choose(start: str = "") -> None:
            def chosen(era: str) -> None:
                self.app.pop_screen()
                self._compare_eras(start, era) if start else choose(era)

            eras = [era for era in self.study.eras if era != start]
            usual = self.place.end if start else self.place.start
            choices = [Choice([(era, "")], lambda era=era: chosen(era)) for era in eras]
            title = f"From {start} to which era?" if start else "From which era?"
            self.app.push_screen(Overlay(Menu(title, choices, eras.index(usual) if usual in eras else 0)))

        choose()

    def _compare_eras(self, start: str, end: str) -> None:
        self._ranking.cancel()
        self._ranking = monitor = Monitor()
        if self.study.answers.is_ranked(start, end):
            self.on_go(Go({"start": start, "end": end}))
            return

        def compute() -> None:
            try:
                self.study.answers.prepare_ranking(start, end, monitor.tick)
                self.post_message(Go({"start": start, "end": end}))
                self.post_message(Say(""))
            except SemdriftError as error:
                self.post_message(Say("" if isinstance(error, CancelledError) else str(error)))

        self.say(f"Ranking {start} → {end} for the first time; carry on meanwhile.")
        self.run_worker(compute, thread=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self.place.word) or action not in ("watch", "note", "try_anchors")

    def action_watch(self) -> None:
        word, notebook = self.place.word, self.study.notebook
        notebook.watch(word, is_watched := word not in self._notebook[0])
        self._notebook_changed(f"{word} is {'on' if is_watched else 'off'} the watch list.")

    def action_note(self) -> None:
        def save(text: str) -> None:
            if self.study.notebook.note(word, text, seen) == text:
                self._notebook_changed("The note is saved." if text else "")
            else:
                self._notebook_changed("The note was changed elsewhere meanwhile, and that text is kept; n edits it.")

        word = self.place.word
        seen = self.study.notebook.notes().get(word, "")
        self.on_ask(Ask(f"Note on {word}", save, seen))

    def _notebook_changed(self, message: str) -> None:
        self._read_notebook()
        self._settle()
        self.say(message)

    def action_try_anchors(self) -> None:
        place = self.place

        def then_new(old: str) -> None:
            def measure(new: str) -> None:
                if split_words(new):
                    anchors = split_words(old), split_words(new)
                    self._signtest.try_shift(
                        Shift(place.word, *anchors, "", "", place.start, place.end, role="exploratory")
                    )

            if split_words(old):
                self.on_ask(Ask("Words for its new sense", measure))

        self.on_ask(Ask(f"Words for the old sense of {place.word}", then_new))

    def action_card(self) -> None:
        content = []
        for heading, paragraphs in self.study.model_card().items():
            content += [(heading, "title"), *((text, PROSE) for text in paragraphs), ("", "")]
        self.app.push_screen(Overlay(Page(f"Model card: {self.study.name}", content)))

    def action_compare(self) -> None:
        def work() -> None:
            from ...engine.study.comparison import compare, relatives

            try:
                studies = list(map(Study, relatives(self.study.manifest)))
                alone = Say("This corpus has only one study; build it again with another --name and --set to compare.")
                self.post_message(Compared(comparison_lines(compare(studies))) if len(studies) > 1 else alone)
            except SemdriftError as error:
                self.post_message(Say(str(error)))

        self.say("Comparing…")
        self.run_worker(work, thread=True)

    def on_compared(self, message: Compared) -> None:
        self.say("")
        note, *table = message.lines
        self.app.push_screen(Overlay(Page("Variants", [(note, PROSE), *((line, "") for line in table)])))
