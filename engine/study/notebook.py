"""A user's watch list and notes for one study. Every change is saved at once."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import count
from typing import Any

from ...cache.records import Record
from ...cache.userdata import study_record
from ..plan.identity import Identity
from ..plan.manifest import Manifest


def notebook_owner(name: str) -> Identity | None:
    file = study_record(name)
    record = file.read()
    try:
        if "corpus" in record:
            return Identity.from_record(record["corpus"])
        return Identity.from_format_1(record) if "origin" in record else None
    except (KeyError, TypeError, ValueError):
        raise file.wrong("its entry for the corpus is incomplete") from None


def claim_notebook(name: str, corpus: Identity, replaced: Manifest | None) -> str:
    """The notebook for this corpus under this name. Another corpus's is left as it is, for when that one returns."""

    def is_free(notebook: str) -> bool:
        owner = replaced.corpus if replaced and replaced.notebook == notebook else notebook_owner(notebook)
        return owner is None or corpus.is_same(owner)

    names = (name if number == 1 else f"{name}@{number}" for number in count(1))
    notebook = replaced.notebook if replaced and is_free(replaced.notebook) else next(filter(is_free, names))
    with study_record(notebook).editing() as record:
        record["corpus"] = asdict(corpus)
    return notebook


class Notebook:
    def __init__(self, study: str, planned: Sequence[str], spell: Callable[[str], str] = str) -> None:
        """`spell` gives the study's own spelling, which a rebuild may have changed since an entry was written."""
        self._file, self._planned, self._spell = study_record(study), planned, spell

    def _section(self, record: Record, key: str) -> dict[str, Any]:
        """The file is plain JSON, which a user may have edited."""
        section = record.setdefault(key, {})
        if key == "watch" and isinstance(section, list) and all(isinstance(word, str) for word in section):
            section = record[key] = dict.fromkeys(section, True)
        kind, example = (bool, "true") if key == "watch" else (str, '"a note"')
        if not isinstance(section, dict) or not all(isinstance(value, kind) for value in section.values()):
            raise self._file.wrong(f'"{key}" should look like {{"word": {example}}}')
        return section

    def watched(self) -> list[str]:
        """The study file's words and the user's, less those that the user took off."""
        entries = [*((word, True) for word in self._planned), *self._section(self._file.read(), "watch").items()]
        choices = {self._spell(word): is_watched for word, is_watched in entries}
        return [word for word, is_watched in choices.items() if is_watched]

    def watch(self, word: str, is_watched: bool = True) -> None:
        with self._file.editing() as record:
            self._take(record, "watch", word)
            self._section(record, "watch")[word] = is_watched

    def notes(self) -> dict[str, str]:
        notes: dict[str, list[str]] = {}
        for word, text in self._section(self._file.read(), "notes").items():
            notes.setdefault(self._spell(word), []).append(text)
        return {word: " | ".join(texts) for word, texts in notes.items()}

    def _take(self, record: Record, key: str, word: str) -> list[Any]:
        """Removes the word's entries in all its spellings."""
        section = self._section(record, key)
        return [section.pop(own) for own in list(section) if self._spell(own) == self._spell(word)]

    def note(self, word: str, text: str, seen: str | None = None) -> str:
        """Returns the note as stored. An empty text removes it.

        `seen` is the note as its editor found it. If someone else has changed it since, both texts are kept.
        """
        with self._file.editing() as record:
            notes = self._section(record, "notes")
            stored = " | ".join(self._take(record, "notes", word))
            if seen is not None and stored not in (seen, text):
                text = " | ".join(filter(None, [stored, text]))
            if text:
                notes[word] = text
        return text
