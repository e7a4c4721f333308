"""The explorer: opens studies, hands out keys in order, and holds the commands that work on every screen."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.await_complete import AwaitComplete
from textual.binding import Binding, BindingType
from textual.command import CommandPalette
from textual.dom import DOMNode
from textual.screen import Screen
from textual.widgets import Input

from ...cache.userdata import preferences
from ...engine.study.opening import ToBuild, first_move
from ...engine.study.study import Study
from ...errors import SemdriftError
from ..formats import as_csv, as_json, free_path, write_text
from .building import BuildScreen, Built, Failed
from .frame import Ask, Frame, Prompt
from .inbox import Inbox
from .lines import measure_as_terminals_do
from .pages import Overlay, help_page
from .pane import Pane
from .screen import TABS, StudyScreen
from .sheet import Sheet, Steerable
from .studies import studies_screen


class Explorer(App[SemdriftError | None]):
    """Returns the error that kept its first study from being built, if there was one."""

    TITLE = "semdrift-tui"
    CSS_PATH = "explorer.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("s", "studies", "Studies", show=False, tooltip="Switch study, or start one"),
        Binding("y", "copy", "Copy", show=False, tooltip="Copy the view as text"),
        Binding("S", "save", "Save", show=False, tooltip="Save the view as .txt, .csv, .json or .svg"),
        Binding("T", "toggle_dark", "Theme", show=False, tooltip="Light or dark theme"),
        Binding("ctrl+p,colon", "command_palette", "Command palette", show=False),
        Binding("question_mark,f1", "help", "Help", tooltip="Show every key"),
        Binding("q,ctrl+c", "quit", "Quit"),
    ]

    def __init__(self, first: Study | ToBuild | None, jobs: int | None = None, force: bool = False) -> None:
        measure_as_terminals_do()
        super().__init__()
        self._first, self._jobs, self.animation_level = first, jobs, "none"
        self._force, self.inbox = force, Inbox(self)
        with suppress(SemdriftError):
            if (theme := preferences().read().get("theme")) in self.available_themes:
                self.theme = str(theme)

    def on_mount(self) -> None:
        self.watch(self, "theme", self._remember_theme, init=False)
        self.run_worker(partial(self.inbox.hand_out, self._deliver))
        if isinstance(self._first, ToBuild):
            self.push_screen(BuildScreen(self._first, self._jobs, self._force, preview=False))
        else:
            self.push_screen(StudyScreen(self._first) if self._first else studies_screen(self))

    def _remember_theme(self, theme: str) -> None:
        with suppress(SemdriftError), preferences().editing() as record:
            record["theme"] = theme

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded:
            self.inbox.put_nowait(event)
        else:
            await super().on_event(event)

    async def _deliver(self, event: events.Event) -> None:
        screen = self.screen
        if not (isinstance(event, events.Key) and isinstance(screen, Frame)):
            await super().on_event(event)
            return
        screen.say("")
        focused, active = screen.focused, screen.active_bindings.get(event.key)
        if isinstance(focused, Input) and event.is_printable and event.character:
            focused.replace(event.character, *sorted(focused.selection))
        elif active and (not isinstance(focused, Prompt) or active.node in (focused, self)):
            await self.run_action(active.binding.action, active.node)

    def pop_screen(self) -> AwaitComplete:
        """The last screen stays, whoever asks: beneath it is only Textual's blank one."""
        return super().pop_screen() if len(self.screen_stack) > 2 else AwaitComplete.nothing()

    async def run_action(
        self, action: Any, default_namespace: DOMNode | None = None, namespaces: Mapping[str, DOMNode] | None = None
    ) -> bool:
        try:
            return await super().run_action(action, default_namespace, namespaces)
        except (SemdriftError, OSError) as error:
            self._say(str(error))
            return True

    def _say(self, text: str) -> None:
        if isinstance(self.screen, Frame):
            self.screen.say(text)

    def get_key_display(self, binding: Binding) -> str:
        return {"enter": "⏎", "backspace": "⌫"}.get(binding.key) or super().get_key_display(binding)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        """The palette offers what the keys can do just now."""
        bindings = {
            (active.node, active.binding.action): active.binding for active in reversed(screen.active_bindings.values())
        }
        for (node, action), binding in bindings.items():
            is_own = isinstance(node, Pane | Frame | Explorer) and binding.description and not binding.system
            if is_own and not action.startswith(("move", "page", "command_palette", "screen.", "app.focus")):
                title, key = binding.tooltip or binding.description, self.get_key_display(binding).replace("[", "\\[")
                yield SystemCommand(title, f"Key: {key}", partial(self.run_action, action, node))
        yield SystemCommand("Choose a theme", "It is remembered", self.action_change_theme)

    def on_command_palette_opened(self, _: CommandPalette.Opened) -> None:
        for field in self.screen.query(Input):
            field.cursor_blink = False

    def open_source(self, source: str) -> None:
        move = first_move(source, {})
        if isinstance(move, Study):
            self._open(move)
        elif move:
            self.push_screen(BuildScreen(move, self._jobs, force=False, preview=not move.as_built))

    def _open(self, study: Study) -> None:
        while len(self.screen_stack) > 2:
            self.pop_screen()
        self.switch_screen(StudyScreen(study))

    def on_built(self, message: Built) -> None:
        self._open(message.study)

    def on_failed(self, message: Failed) -> None:
        if len(self.screen_stack) == 2:  # it was asked for on the command line, so that is where the answer goes
            self.exit(message.error)

    def action_close(self) -> None:
        if len(self.screen_stack) > 2:
            self.pop_screen()
        elif isinstance(self.screen, BuildScreen):
            self.switch_screen(studies_screen(self))

    def _study_screen(self) -> StudyScreen | None:
        return next((screen for screen in self.screen_stack if isinstance(screen, StudyScreen)), None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return isinstance(self.screen, StudyScreen) or action not in ("studies", "help")

    def action_studies(self) -> None:
        self.push_screen(studies_screen(self, screen.study.name if (screen := self._study_screen()) else ""))

    def action_help(self) -> None:
        if screen := self._study_screen():
            panes = {TABS.get(name, "Shift"): type(pane) for name, pane in screen.panes.items() if name != "search"}
            first = {name: pane for name, pane in panes.items() if pane is type(screen.focused)}
            sections = first | {"In a study": StudyScreen, "Anywhere": Explorer, "Moving": Steerable} | panes
            self.push_screen(Overlay(help_page(self, sections)))

    def _sheet(self) -> Sheet:
        screen = self.screen
        return screen.panes[screen.place.pane] if isinstance(screen, StudyScreen) else screen.query_one(Sheet)

    def action_copy(self) -> None:
        self.copy_to_clipboard(self._sheet().as_text())
        self._say("Sent to the terminal's clipboard. If nothing arrives, as in tmux, save it with S.")

    def action_save(self) -> None:
        sheet, picture = self._sheet(), self.export_screenshot

        def save(name: str) -> None:
            path = free_path(name)
            if (suffix := path.suffix.lower()) in (".csv", ".json") and isinstance(sheet, Pane):
                write_text(path, (as_csv if suffix == ".csv" else as_json)(sheet.rows()))
            else:
                write_text(path, picture() if suffix == ".svg" else sheet.as_text())
            self._say(f"Saved {path.resolve()}.")

        name = f"{sheet.id}.csv" if isinstance(sheet, Pane) else "page.txt"
        self.screen.post_message(Ask("Save as (.txt, .csv, .json, .svg)", save, name))
