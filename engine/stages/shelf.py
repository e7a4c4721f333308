"""A study's stages, opened as they are first needed."""

from functools import cached_property
from typing import TypedDict

from ...cache.stages import Stage, Store
from ..measures.permutation import FEWEST_UNITS, FEWEST_UNITS_AN_ERA, enough_units
from ..plan.manifest import Era
from ..plan.recipe import Recipe
from .contexts import EraUses
from .index import Index
from .space import Space
from .tokens import EraText
from .vocabulary import Vocabulary

# The columns of a pair's table, before its verdict.
FIGURES = ["drift", "drift_spread", "second_order", "second_order_spread", "noise_floor", "noise_band", "p", "q"]


class Keys(TypedDict):
    """Lists have a key for each era, or for each control. Without the text, `text` and `index` are empty."""

    vocabulary: str
    space: str
    controls: list[str]
    neighbours: list[str]
    usage: list[str]
    text: list[str]
    index: list[str]
    pairs: str  # the start of every pair's key


class Tables:
    def __init__(self, store: Store, keys: Keys, recipe: Recipe, eras: list[Era]) -> None:
        self.store, self.keys, self.recipe, self.eras = store, keys, recipe, eras
        self.names = [era.name for era in eras]
        self.counted = eras[0].tokens is not None
        self.has_text = bool(keys["text"])
        self._stages: dict[str, Stage] = {}

    def afresh(self) -> "Tables":
        """For one job: what it maps into memory is let go when it ends."""
        return Tables(self.store, self.keys, self.recipe, self.eras)

    def _stage(self, key: str) -> Stage:
        return self._stages.setdefault(key, self.store[key])

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self._stage(self.keys["vocabulary"]))

    @cached_property
    def space(self) -> Space:
        return Space(self._stage(self.keys["space"]))

    @cached_property
    def controls(self) -> list[Space]:
        return [Space(self._stage(key)) for key in self.keys["controls"]]

    def neighbours(self, era: int) -> Stage:
        return self._stage(self.keys["neighbours"][era])

    def usage(self, era: int) -> Stage:
        return self._stage(self.keys["usage"][era])

    def text(self, era: int) -> EraText:
        return EraText(self._stage(self.keys["text"][era]))

    def uses(self, era: int) -> EraUses:
        return EraUses(self.text(era), Index(self._stage(self.keys["index"][era])), self.vocabulary.era_ids(era))

    def pair_key(self, first: int, second: int) -> str:
        return f"{self.keys['pairs']}-{min(first, second)}-{max(first, second)}"

    def has_pair(self, first: int, second: int) -> bool:
        key = self.pair_key(first, second)
        return key in self._stages or self.store[key].folder.is_dir()

    def pair(self, first: int, second: int) -> Stage:
        return self._stage(self.pair_key(first, second))

    def hold_pair(self, first: int, second: int, stage: Stage) -> None:
        """For a table that could not be stored."""
        self._stages[self.pair_key(first, second)] = stage

    def why_untested(self, first: int, second: int) -> str:
        """Why the pair has no permutation test, or nothing if it has one."""
        if not self.keys["controls"]:
            return "the study has no control"
        if not enough_units(self.eras[first].units or 0, self.eras[second].units or 0):
            return f"the test needs {FEWEST_UNITS} authors, works or documents, at least {FEWEST_UNITS_AN_ERA} an era"
        return "" if self.has_text else "the study came without its text"
