"""Where a user's choices about each word are kept. Every change is saved at once."""

from collections.abc import Callable
from dataclasses import asdict

from ...cache.fingerprint import fingerprint
from ...cache.records import Record
from ...cache.userdata import UserFile, word_record, word_records
from ..answers.choices import Choices, Drawn, Examples, OwnSense, Tag
from ..answers.quoting import Bookmark, as_remembered
from ..corpus.tokens.spelling import search_key


class WordFiles:
    def __init__(self, notebook: str, spell: Callable[[str], str]) -> None:
        self._notebook, self._spell = notebook, spell
        self._last: tuple[tuple[str, bytes], Choices] | None = None

    def choices(self, word: str) -> Choices:
        """It is asked for many times a key, so a file that has not changed is not parsed again."""
        file, last = self._file(word), self._last
        if not last or last[0] != (word, file.content()):
            self._last = last = (word, file.content()), self._read(word, file.read())
        return last[1]

    def edit(self, word: str, change: Callable[[Choices], Choices]) -> None:
        with self._file(word).editing() as record:
            record.setdefault("words", {})[self._entry(word, record)] = asdict(change(self._read(word, record)))

    def words(self) -> list[str]:
        """All that have any choices, whether or not the study still has them."""
        return sorted(word for file in word_records(self._notebook) for word in file.read().get("words", {}))

    def _file(self, word: str) -> UserFile:
        """The same under any rule of case, so that another recipe finds it."""
        return word_record(self._notebook, fingerprint(search_key(word)))

    def _entry(self, word: str, record: Record) -> str:
        stored = record.get("words", {})
        return word if word in stored else next((own for own in stored if self._spell(own) == word), word)

    def _read(self, word: str, record: Record) -> Choices:
        try:
            stored = record.get("words", {}).get(self._entry(word, record), {})
            return Choices(
                groups=stored.get("groups"),
                senses=[
                    OwnSense(sense["key"], sense["name"], [Examples(**group) for group in sense["groups"]])
                    for sense in stored.get("senses", [])
                ],
                tags=[Tag(**tag | {"use": _whole(tag["use"])}) for tag in stored.get("tags", [])],
                sample=[Drawn(_whole(one["use"]), one["stands_for"]) for one in stored.get("sample", [])],
                quoted=list(map(_whole, stored.get("quoted", []))),
            )
        except (KeyError, TypeError, AttributeError):
            raise self._file(word).wrong("a sense or a tag is incomplete") from None


def _whole(mark: Bookmark) -> Bookmark:
    """The file is plain JSON, which a user may have edited."""
    as_remembered(mark)
    return mark
