"""Naming and merging a word's senses."""

import os
from dataclasses import replace

from ...errors import SemdriftError, UsageError
from ..answers.choices import UNCLEAR, Choices, Examples, OwnSense, Tag, is_same_name
from ..answers.senses import Senses
from ..answers.sorting import MOST_GROUPS
from .word_files import WordFiles


class Naming:
    """Senses are given as they were shown, since their numbers hold only for that showing."""

    def __init__(self, files: WordFiles) -> None:
        self._files = files

    def set_groups(self, word: str, groups: int | None) -> None:
        self._files.edit(word, lambda choices: replace(choices, groups=groups and checked_groups(groups)))

    def name(self, shown: Senses, sense: int | str, name: str) -> None:
        """A name that another sense has joins the two. An empty one undoes a merge, and a name that no tag bears."""
        chosen, name = shown.find(sense), checked_name(name)
        namesakes = [
            other for other in shown.senses if name and other != chosen and is_same_name(other.name or "", name)
        ]
        self._replace(shown, [chosen.id, *(other.id for other in namesakes)], name if name else None)

    def merge(self, shown: Senses, first: int | str, second: int | str) -> None:
        senses = shown.find(first), shown.find(second)
        if senses[0] is senses[1]:
            raise SemdriftError("A sense cannot be merged with itself; choose another.")
        self._replace(shown, [sense.id for sense in senses], " / ".join(sense.name for sense in senses if sense.name))

    def _replace(self, shown: Senses, ids: list[int], name: str | None) -> None:
        """These senses become one with this name, or with None, the machine's again."""
        groups: list[Examples] = []
        replaced: list[OwnSense] = []
        for number in (id - 1 for id in ids):
            own = shown.sorting.own[number]
            groups += own.groups if own else shown.sorting.examples(number)
            replaced += [own] if own else []
        new = [] if name is None else [own_sense(name, groups)]
        keys, names = {own.key for own in replaced}, {own.name for own in replaced if own.name}

        def retagged(tag: Tag) -> Tag:
            if tag.sense not in names:
                return tag
            if not name:
                return replace(tag, sense=tag.was or tag.sense, was="")
            return replace(tag, sense=name, was=tag.was or (tag.sense if len(names) > 1 else ""))

        def edited(choices: Choices) -> Choices:
            others = [sense for sense in choices.senses if sense.key not in keys]
            return replace(choices, senses=others + new, tags=list(map(retagged, choices.tags)))

        self._files.edit(shown.word, edited)


def own_sense(name: str, groups: list[Examples]) -> OwnSense:
    return OwnSense(os.urandom(6).hex(), name, groups)


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if name.isdigit() or name == UNCLEAR:
        raise SemdriftError(
            f"A sense cannot be named '{name}', since numbers and {UNCLEAR} have other uses; use a word."
        )
    return name


def checked_groups(groups: int) -> int:
    if groups not in range(1, MOST_GROUPS + 1):
        raise UsageError(f"A word cannot have {groups!r} groups; give a whole number from 1 to {MOST_GROUPS}.")
    return int(groups)
