"""What the user has decided about a word's senses. Every change is saved at once."""

import os
from collections.abc import Callable
from dataclasses import asdict, replace

from ...cache.fingerprint import fingerprint
from ...cache.records import Record
from ...cache.userdata import UserFile, word_record
from ...errors import SemdriftError, UsageError
from ..answers.senses import Senses
from ..answers.sorting import MOST_GROUPS, Choices, Examples, OwnSense
from ..corpus.tokens.spelling import search_key


class Naming:
    """Senses are given as they were shown, since their numbers hold only for that showing."""

    def __init__(self, notebook: str, spell: Callable[[str], str]) -> None:
        self._notebook, self._spell = notebook, spell

    def choices(self, word: str) -> Choices:
        return self._read(word, self._file(word).read())

    def set_groups(self, word: str, groups: int | None) -> None:
        self._edit(word, lambda choices: replace(choices, groups=groups and checked_groups(groups)))

    def name(self, shown: Senses, sense: int | str, name: str) -> None:
        """A name that another sense has joins the two. An empty one makes it proposed again, and undoes a merge."""
        chosen, name = shown.find(sense), " ".join(name.split())
        if name.isdigit():
            raise SemdriftError("A sense's name cannot be a number, since the senses are numbered; use a word.")
        namesakes = [other.id for other in shown.senses if name and (other.name or "").casefold() == name.casefold()]
        self._replace(shown, [chosen.id, *namesakes], name if name else None)

    def merge(self, shown: Senses, first: int | str, second: int | str) -> None:
        senses = shown.find(first), shown.find(second)
        if senses[0] is senses[1]:
            raise SemdriftError("A sense cannot be merged with itself; choose another.")
        self._replace(shown, [sense.id for sense in senses], " / ".join(sense.name for sense in senses if sense.name))

    def _replace(self, shown: Senses, ids: list[int], name: str | None) -> None:
        """These senses become one with this name, or with None, the machine's again."""
        groups: list[Examples] = []
        keys = set()
        for number in dict.fromkeys(id - 1 for id in ids):
            own = shown.sorting.own[number]
            groups += own.groups if own else shown.sorting.examples(number)
            keys |= {own.key} if own else set()
        new = [] if name is None else [OwnSense(os.urandom(6).hex(), name, groups)]

        def edited(choices: Choices) -> Choices:
            return replace(choices, senses=[*(sense for sense in choices.senses if sense.key not in keys), *new])

        self._edit(shown.word, edited)

    def _file(self, word: str) -> UserFile:
        """The same under any rule of case, so that another recipe finds it."""
        return word_record(self._notebook, fingerprint(search_key(word)))

    def _entry(self, word: str, record: Record) -> str:
        return (
            word
            if word in record.get("words", {})
            else next((own for own in record.get("words", {}) if self._spell(own) == word), word)
        )

    def _read(self, word: str, record: Record) -> Choices:
        try:
            stored = record.get("words", {}).get(self._entry(word, record), {})
            senses = [
                OwnSense(sense["key"], sense["name"], [Examples(**group) for group in sense["groups"]])
                for sense in stored.get("senses", [])
            ]
            return Choices(stored.get("groups"), senses)
        except (KeyError, TypeError, AttributeError):
            raise self._file(word).wrong("a sense is incomplete") from None

    def _edit(self, word: str, change: Callable[[Choices], Choices]) -> None:
        with self._file(word).editing() as record:
            record.setdefault("words", {})[self._entry(word, record)] = asdict(change(self._read(word, record)))


def checked_groups(groups: int) -> int:
    if groups not in range(1, MOST_GROUPS + 1):
        raise UsageError(f"A word cannot have {groups!r} groups; give a whole number from 1 to {MOST_GROUPS}.")
    return int(groups)
