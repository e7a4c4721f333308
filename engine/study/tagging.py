"""Giving uses their senses, drawing the random sample, and choosing passages for the report."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from ...errors import UsageError
from ..answers.choices import ME, UNCLEAR, Choices, Drawn, OwnSense, Tag, is_same_name
from ..answers.quoting import Bookmark, bookmark, find_again
from ..answers.senses import Senses
from ..answers.worked import Worked
from ..randomness import random_for
from ..stages.shelf import Shelf
from ..stages.uses import Spot
from .naming import checked_name, own_sense
from .word_files import WordFiles

USUAL_SAMPLE, LARGEST_SAMPLE = 30, 500  # uses an era

Undo = Callable[[], None]


class Tagging:
    def __init__(self, shelf: Shelf, files: WordFiles) -> None:
        self._shelf, self._files = shelf, files

    def tag(self, worked: Worked, spot: Spot, name: str, proposed: tuple[Senses, int] | None = None) -> Undo:
        """An empty name takes the tag off. A `proposed` sense, as it was shown, becomes the user's under this name."""
        earlier = worked.tagged.own.get(spot, "")
        name = name if name == UNCLEAR else checked_name(name)
        adopted: list[OwnSense] = []
        dropped: list[OwnSense] = []  # a merge with no name, which the adopted sense replaces
        if proposed and not any(is_same_name(name, known) for known in names_in(worked.choices)):
            sorting, number = proposed[0].sorting, proposed[1] - 1
            merged = sorting.own[number]
            adopted = [own_sense(name, merged.groups if merged else sorting.examples(number))]
            dropped = [merged] if merged else []

        def save(sense: str, add: list[OwnSense], drop: list[OwnSense]) -> None:
            def edited(choices: Choices) -> Choices:
                senses = [own for own in choices.senses if own.key not in {one.key for one in drop}] + add
                return self.with_tags(worked, replace(choices, senses=senses), {spot: sense}, ME)

            self._files.edit(worked.text, edited)

        save(name, adopted, dropped)
        return lambda: save(earlier, dropped, adopted)

    def with_tags(self, worked: Worked, choices: Choices, senses: Mapping[Spot, str], tagger: str) -> Choices:
        """Names that differ only in case are one."""
        spellings = {name.casefold(): name for name in names_in(choices)}
        new = {spot: spellings.setdefault(sense.casefold(), sense) for spot, sense in senses.items()}
        kept = []
        for tag in choices.tags:
            spot = find_again(self._shelf, worked.hits, tag.use) if tag.tagger == tagger else None
            if spot is None or spot not in new:
                kept.append(tag)
            elif new[spot] == tag.sense:
                kept.append(tag)
                del new[spot]
        added = [Tag(bookmark(self._shelf, spot), sense, tagger) for spot, sense in new.items() if sense]
        return replace(choices, tags=kept + added)

    def draw_sample(self, worked: Worked, per_era: int = USUAL_SAMPLE) -> None:
        """It follows from the study's seed, so it cannot be drawn until it pleases. A larger one holds the smaller."""
        if per_era not in range(1, LARGEST_SAMPLE + 1):
            raise UsageError(f"A sample cannot have {per_era!r} uses an era; give 1 to {LARGEST_SAMPLE}.")
        seed, drawn = (self._shelf.recipe.seed, worked.text, "sample"), []
        for era, positions in enumerate(worked.hits.positions):
            chosen = positions[random_for(*seed, era).permutation(len(positions))[:per_era]].tolist()
            spots = (spot for position in chosen if (spot := worked.hits.spot(era, position)))
            drawn += [Drawn(bookmark(self._shelf, spot), len(positions) / len(chosen)) for spot in spots]
        shuffled = [drawn[place] for place in random_for(*seed).permutation(len(drawn))]
        self._files.edit(worked.text, lambda choices: replace(choices, sample=shuffled))

    def quote(self, worked: Worked, spot: Spot, is_wanted: bool) -> None:
        """Choose the passage for the report, or take it out."""

        def is_other(mark: Bookmark) -> bool:
            return find_again(self._shelf, worked.hits, mark) != spot

        def edited(choices: Choices) -> Choices:
            added = [bookmark(self._shelf, spot)] if is_wanted else []
            return replace(choices, quoted=[*filter(is_other, choices.quoted), *added])

        self._files.edit(worked.text, edited)


def names_in(choices: Choices) -> list[str]:
    """Of the user's senses."""
    names = [*(sense.name for sense in choices.senses), *(tag.sense for tag in choices.tags)]
    return [name for name in dict.fromkeys(names) if name not in ("", UNCLEAR)]
