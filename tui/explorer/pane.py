"""What the panes of a study share: the place that they all show, and the way to ask for another."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from textual.message import Message

from ...engine.answers.plain import Row
from ...engine.answers.signtest import ShiftResult
from ...engine.answers.word import WordView
from ...engine.study.study import Study
from .sheet import Sheet


@dataclass(frozen=True)
class Place:
    pane: str  # the one that has the keys
    start: str
    end: str
    word: str = ""
    near: str = ""  # passages must hold this word too
    shift: ShiftResult | None = None


@dataclass
class Go(Message):
    changes: dict[str, Any] = field(default_factory=dict)
    is_step: bool = True  # whether Back returns here from there


class Pane(Sheet, can_focus=True):
    def __init__(self, study: Study, id: str) -> None:
        super().__init__(id)
        self.study = study
        self.place = Place("", study.eras[0], study.eras[-1])
        self.watched: list[str] = []
        self.notes: dict[str, str] = {}

    def show(self, place: Place, watched: list[str], notes: dict[str, str]) -> None:
        if (place, watched, notes) != (self.place, self.watched, self.notes):
            before, self.place, self.watched, self.notes = self.place, place, watched, notes
            self.place_changed(before)
            self.redraw()

    def place_changed(self, before: Place) -> None:
        """For a pane that keeps something of its own, such as a cursor."""

    def tell(self, message: Message) -> None:
        self.screen.post_message(message)

    def go(self, **changes: Any) -> None:
        self.tell(Go(changes))

    def follow(self, **changes: Any) -> None:
        """As the cursor moves: the other panes keep up, and the history does not."""
        self.tell(Go(changes, is_step=False))

    @property
    def view(self) -> WordView:
        return _view(self.study, self.place.word, self.place.start, self.place.end)

    def rows(self) -> list[Row]:
        """The pane's table, for saving."""
        return []


@lru_cache(maxsize=16)
def _view(study: Study, word: str, start: str, end: str) -> WordView:
    return study.answers.word(word, start, end)
