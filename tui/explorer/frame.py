"""What every screen has: a last line that shows the keys, a message or a question."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input, Static

from ...errors import SemdriftError
from ..text import cells, printable, wrap
from .lines import ROLES, Line, length
from .sheet import Say, Sheet


@dataclass
class Ask(Message):
    label: str
    answered: Callable[[str], object]
    value: str = ""
    is_live: bool = False  # `answered` follows the typing, and Escape undoes it


class Field(Input):
    """A still cursor, since a blinking one never lets the connection rest."""

    def __init__(self, placeholder: str = "", id: str | None = None) -> None:
        super().__init__(placeholder=placeholder, id=id, compact=True, select_on_focus=False)
        self.cursor_blink = False

    def validate_value(self, value: str) -> str:
        return printable(value)


class Prompt(Field):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "screen.answer", "Done"),
        Binding("escape,tab", "screen.withdraw", "Cancel"),
    ]


class StatusLine(Sheet):
    text = ""
    is_label = False

    def __init__(self) -> None:
        super().__init__()
        self._keys: list[tuple[int, ActiveBinding]] = []  # where each ends

    def draw(self, width: int, height: int) -> list[Line]:
        self._keys = []
        if self.text:
            return [[(f" {line}", "accent")] for line in ([self.text] if self.is_label else wrap(self.text, width - 1))]
        shown = [active for active in self.screen.active_bindings.values() if active.binding.show]
        distinct = [next(same) for _, same in groupby(shown, lambda active: active.binding.action)]
        line: Line = []
        for active in distinct:
            binding = active.binding
            entry = [(f" {self.app.get_key_display(binding)}", "accent"), (f" {binding.description} ", "")]
            is_essential = binding.action in ("help", "quit")
            if length(line + entry) <= width - (0 if is_essential else len(" ? Help  q Quit ")):
                line += entry
                self._keys.append((length(line), active))
        return [line]

    def clicked(self, event: events.Click) -> None:
        if active := next((active for end, active in self._keys if event.x < end), None):
            self.app.call_later(self.app.run_action, active.binding.action, active.node)


class Frame(Screen[None]):
    # Declared here and not on each sheet, since Textual matches every one against the stylesheet at the start.
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"role--{role}" for role in ROLES}

    def __init__(self) -> None:
        super().__init__()
        self._status, self._prompt = StatusLine(), Prompt(id="prompt")
        self._refusal = Static(id="refusal", markup=False)  # why the prompt's answer was not taken
        self._question: Ask | None = None
        self._asker: Widget | None = None

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield from self.body()
        yield self._refusal
        yield Horizontal(self._status, self._prompt, id="last-line")

    def on_descendant_focus(self) -> None:
        if self._question and self.focused is not self._prompt:
            self._close_question()
        self.refresh_keys()

    def on_screen_resume(self) -> None:
        self.refresh_keys()

    def refresh_keys(self) -> None:
        self._status.redraw()

    def say(self, text: str) -> None:
        """Until the next key."""
        if not self._question and text != self._status.text:
            self._status.text = text
            height = min(4, max(1, len(wrap(text, max(1, self.size.width - 1)))))
            if self._status.parent and height != self._status.size.height:
                self._status.parent.styles.height = height
            self._status.redraw()

    def on_say(self, message: Say) -> None:
        self.say(message.text)

    def on_ask(self, question: Ask) -> None:
        self.say("")
        self._question, self._asker = question, self._asker or self.focused
        self._status.text, self._status.is_label = f"{question.label}:", True
        self._status.styles.width = min(cells(question.label) + 3, self.size.width * 2 // 3)
        self._prompt.display, self._prompt.value = True, question.value
        self._prompt.cursor_position = len(question.value)
        self.set_focus(self._prompt)
        self._status.redraw()

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input is self._prompt and self._question and self._question.is_live:
            self._question.answered(event.value)

    def action_answer(self) -> None:
        """An answer that fails stays in the prompt, to be mended or tried again."""
        typed = self._prompt.value
        if question := self._close_question():  # first, since an answer may ask the next question
            try:
                question.answered(typed.strip())
            except (SemdriftError, OSError) as error:
                self.on_ask(replace(question, value=typed))
                self._refusal.update(printable(str(error)))
                self._refusal.display = True

    def action_withdraw(self) -> None:
        if (question := self._close_question()) and question.is_live:
            question.answered(question.value)

    def _close_question(self) -> Ask | None:
        question, self._question = self._question, None
        self._status.text, self._status.is_label, self._status.styles.width = "", False, "1fr"
        if self.focused is self._prompt:
            self.set_focus(self._asker)
        self._prompt.display, self._asker = False, None
        self._refusal.display = False
        self._status.redraw()
        return question
