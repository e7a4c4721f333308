"""A line to type in."""

from textual.widgets import Input

from ...text import printable


class Field(Input):
    """A still cursor, since a blinking one never lets the connection rest."""

    def __init__(self, placeholder: str = "") -> None:
        super().__init__(placeholder=placeholder, compact=True, select_on_focus=False)
        self.cursor_blink = False

    def validate_value(self, value: str) -> str:
        return printable(value)
