"""A word's tags, each at the use in this study that it was given to."""

from collections import defaultdict

from ..stages.shelf import Shelf
from ..stages.uses import Hits, Spot
from .choices import ME, UNCLEAR, Tag
from .quoting import find_again


class Tagged:
    def __init__(self, shelf: Shelf, hits: Hits, tags: list[Tag]) -> None:
        self.by_tagger: dict[str, dict[Spot, str]] = defaultdict(dict)
        self.lost: list[Tag] = []  # their text is gone
        for tag in tags:
            if spot := find_again(shelf, hits, tag.use):
                self.by_tagger[tag.tagger][spot] = tag.sense
            else:
                self.lost.append(tag)
        self.settled = self._settled()

    def _settled(self) -> dict[Spot, str]:
        """The user's own tag, else the others' where they agree."""
        given: dict[Spot, set[str]] = defaultdict(set)
        for tags in self.by_tagger.values():
            for spot, sense in tags.items():
                given[spot].add(sense)
        return {spot: min(senses) for spot, senses in given.items() if len(senses) == 1} | self.own

    @property
    def own(self) -> dict[Spot, str]:
        return self.by_tagger.get(ME, {})

    @property
    def clear(self) -> dict[Spot, str]:
        """What the machine learns from."""
        return {spot: sense for spot, sense in self.settled.items() if sense != UNCLEAR}
