"""One passage at a time, and a key for each sense."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np
from textual.binding import Binding, BindingType
from textual.message import Message

from ....engine.answers.choices import UNCLEAR, is_same_name
from ....engine.answers.plain import Row
from ....engine.answers.senses import Senses
from ....engine.answers.tag_report import TagReport
from ....engine.answers.worked import Spot, Worked
from ....engine.study.naming import checked_name
from ....engine.study.study import Study
from ....engine.study.tagging import USUAL_SAMPLE, Undo, names_in
from ....engine.wording import plural
from ....errors import SemdriftError
from ...grids.tags import tag_report_parts
from ...text import fit
from ..explaining import TAGGING, Topic
from ..later import Later
from ..messages import Ask, Say
from ..overlays import Overlay
from ..place import Place
from ..widgets.lines import Line, paragraph
from ..widgets.page import Page, page_content
from ..widgets.quotes import in_full
from .pane import Pane
from .spec import PaneSpec, Slot

_KEYED = 9  # senses


class _Entry(NamedTuple):
    """A sense under its key, which it keeps however the machine renumbers them."""

    name: str
    proposed: tuple[Senses, int] | None = None  # as it was shown, if it was not the user's yet


class _Step(NamedTuple):
    spot: Spot
    undo: Undo | None  # None where it was only skipped


@dataclass
class TagsCounted(Message):
    report: TagReport


class TaggingPane(Pane):
    SPEC = PaneSpec(name="tagging", title="Tagging", part_of="senses", slot=Slot.EVIDENCE)
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(key), f"tag({key})", f"Tag it with sense {key}", show=False) for key in range(1, _KEYED + 1)),
        Binding("0", "unclear", "Tag it as unclear", show=False),
        Binding("N", "new", "New sense", tooltip="Tag it with a sense that you name"),
        Binding("space,right,l,down,j", "skip", "Skip", tooltip="Leave it, and go on"),
        Binding("z,left,h,up,k", "undo", "Undo", tooltip="Undo the last tag, and go back"),
        Binding("x", "sample", "Sample", tooltip="Tag a random sample blind, for figures to publish; or stop that"),
        Binding("enter", "results", "Results", tooltip="The sample's shares, and how far taggers and machine agree"),
        Binding("delete", "untag", "Take the tag off", show=False),
    ]

    def __init__(self, study: Study) -> None:
        super().__init__(study)
        self._later = Later[list[_Entry]](self)
        self._visits = 0
        self._is_blind = False
        self._steps: list[_Step] = []
        self._spot: Spot | None = None  # on screen

    def place_changed(self, before: Place) -> None:
        if self.is_current and (before.pane, before.word) != (self.place.pane, self.place.word):
            self._visits += 1
            self._begin(is_blind=False)

    def _begin(self, *, is_blind: bool) -> None:
        self._is_blind, self._steps, self._spot = is_blind, [], None
        self.redraw()

    @property
    def entries(self) -> list[_Entry]:
        return self._later.now(self._visits, lambda _: _entries(self.worked))

    @property
    def spot(self) -> Spot | None:
        """None when nothing is left."""
        self._spot = self._spot or self._next()
        return self._spot

    def _next(self) -> Spot | None:
        worked, passed = self.worked, {step.spot for step in self._steps}
        if self._is_blind:
            return next((spot for spot in worked.drawn if spot not in passed and spot not in worked.tagged.own), None)
        if self.place.to_tag:
            concordance, first = self.place.to_tag
            return concordance.spot(row) if (row := first + len(self._steps)) < len(concordance) else None
        return worked.most_telling(passed)

    def draw(self, width: int, height: int) -> list[Line]:
        worked, title = self.worked, f"Tagging: {self.place.word}"
        is_quick = worked.has_senses_at_hand or self.is_quick
        if self._later.soon(self._visits, lambda _: _entries(worked), is_quick=is_quick) is None:
            return [self.rule(title, "", width), *paragraph("Reading…", width)]
        lines = [self.rule(title, self._aside(), width), *self._legend(width)]
        if not self.spot:
            return [*lines, [], *paragraph("Nothing is left to tag here. Enter shows the results.", width, "strong")]
        passage = worked.passage(self.spot, context=1)
        heading = f"tagged {own}" if (own := worked.tagged.own.get(self.spot)) else "Press its sense's number"
        if self._is_blind:
            passage = replace(passage, unit="", date="", source="")
        return [*lines, [], *in_full(passage, heading, width, height - len(lines) - 1)]

    def _aside(self) -> str:
        worked = self.worked
        if self._is_blind:
            return f"random sample, blind · {len(worked.drawn.keys() & worked.tagged.own)} of {len(worked.drawn)}"
        return (
            f"{'in the passages’ order' if self.place.to_tag else 'doubtful first'} · {len(worked.tagged.own)} tagged"
        )

    def _legend(self, width: int) -> list[Line]:
        worked, counts = self.worked, Counter(self.worked.tagged.own.values())
        has_guess = not self._is_blind and not worked.why_no_senses
        guess = worked.guess(self.spot) if has_guess and self.spot else None
        room, own, lines = max(10, min(40, width - 45)), names_in(worked.choices), []
        for key, entry in enumerate(self.entries, 1):
            sense = _sense_now(worked, entry) if has_guess else None
            share = None if sense is None else np.average(worked.sorting.senses == sense, 0, worked.sample.stands_for)
            lines.append(
                [
                    (f" {key if key <= _KEYED else 'N'} ", "accent"),
                    (fit(f"✓ {entry.name}" if entry.name in own else entry.name, room), "strong"),
                    (f" {plural(counts[entry.name], 'tag'):>8}", ""),
                    ("" if share is None else f" {share:>4.0%} of uses", "faint"),
                    ("  ← machine's guess" if sense is not None and sense == guess else "", "accent"),
                ]
            )
        return [*lines, [(" 0 ", "accent"), (fit("unclear", room), ""), (f" {plural(counts[UNCLEAR], 'tag'):>8}", "")]]

    def _give(self, entry: _Entry | None) -> None:
        """With None, it is skipped."""
        if spot := self.spot:
            undo = entry and self.study.tagging.tag(self.worked, spot, *entry)
            self._steps.append(_Step(spot, undo))
            self._spot = None
            self.redraw()

    def action_tag(self, key: int) -> None:
        if key > len(self.entries):
            raise SemdriftError(f"There is no sense {key}; N makes a new one.")
        self._give(self.entries[key - 1])

    def action_unclear(self) -> None:
        self._give(_Entry(UNCLEAR))

    def action_untag(self) -> None:
        self._give(_Entry(""))

    def action_skip(self) -> None:
        self._give(None)

    def action_new(self) -> None:
        def tag(typed: str) -> None:
            if name := checked_name(typed):
                if not any(is_same_name(name, entry.name) for entry in self.entries):
                    self.entries.append(_Entry(name))
                self._give(next(entry for entry in self.entries if is_same_name(name, entry.name)))

        self.tell(Ask("Name of this passage's sense", tag))

    def action_undo(self) -> None:
        if not self._steps:
            raise SemdriftError("There is nothing to undo.")
        self._spot, undo = self._steps[-1]
        if undo:
            undo()
        self._steps.pop()
        self.redraw()

    def action_sample(self) -> None:
        def draw(typed: str) -> None:
            if not typed.isdecimal():
                raise SemdriftError(f"Give a number, such as {USUAL_SAMPLE}.")
            self.study.tagging.draw_sample(self.worked, int(typed))
            self._begin(is_blind=True)
            self.tell(Say("No date, source or guess is shown. Tag every one; 0 is for those that you cannot tell."))

        worked = self.worked
        if self._is_blind:
            self.follow(to_tag=None)
            self._begin(is_blind=False)
        elif worked.drawn.keys() - worked.tagged.own:
            self._begin(is_blind=True)
        else:
            size = max(Counter(spot.era for spot in worked.drawn).values(), default=USUAL_SAMPLE)
            self.tell(Ask("Uses to draw from each era", draw, str(size)))

    def explain(self) -> list[Topic]:
        return [TAGGING]

    def action_results(self) -> None:
        word = self.place.word
        self.work.start("Counting", lambda _: TagsCounted(self.sense_answers.tag_report(word)))

    def on_tags_counted(self, message: TagsCounted) -> None:
        content = page_content(tag_report_parts(message.report, "Press x while tagging"))
        self.app.push_screen(Overlay(Page(f"Tags: {message.report.word}", content)))

    def rows(self) -> list[Row]:
        """While the sample is on screen, a sheet of it for a colleague."""
        return (self.study.sheets.sample if self._is_blind else self.study.sheets.tags)(self.place.word)


def _entries(worked: Worked) -> list[_Entry]:
    entries: dict[str, _Entry] = {}
    own = names_in(worked.choices)
    for sense in [] if worked.why_no_senses else worked.senses.senses:
        is_taken = sense.label in (*entries, *own)
        name = sense.name or (f"{sense.label} ({sense.id})" if is_taken else sense.label)
        entries[name] = _Entry(name, None if sense.name else (worked.senses, sense.id))
    return [*entries.values(), *(_Entry(name) for name in own if name not in entries)]


def _sense_now(worked: Worked, entry: _Entry) -> int | None:
    """The machine's number for it, or None if the tags have left it no uses."""
    names = [worked.sorting.name_of(sense) for sense in range(len(worked.sorting))]
    if entry.name in names:
        return names.index(entry.name)
    if not entry.proposed:
        return None
    shown, number = entry.proposed
    sense = int(worked.sorting.senses[shown.most_typical(number)])
    return None if names[sense] else sense
