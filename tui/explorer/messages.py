"""What any part of the explorer may ask of its screen, or of the app."""

from collections.abc import Callable
from dataclasses import dataclass

from textual.message import Message

from ...engine.study.opening import ToBuild
from ...engine.study.study import Study


@dataclass
class Say(Message):
    """A sentence for the screen's last line."""

    text: str


@dataclass
class Ask(Message):
    """A question for the screen's last line. If `answered` raises a SemdriftError, it is asked again."""

    label: str
    answered: Callable[[str], object]
    value: str = ""
    is_live: bool = False  # `answered` follows the typing, and Escape undoes it


@dataclass
class Open(Message):
    """Show this study, or the screen that builds it."""

    wanted: Study | ToBuild
