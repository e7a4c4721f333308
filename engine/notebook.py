"""A user's watch list and notes for one study. Every change is saved at once."""

from ..cache.userdata import study_record


class Notebook:
    def __init__(self, study: str, planned: list[str]) -> None:
        self._file, self._planned = study_record(study), planned

    def watched(self) -> list[str]:
        """The study file's words and the user's, less those that the user took off."""
        choices = dict.fromkeys(self._planned, True) | self._file.read().get("watch", {})
        return [word for word, is_watched in choices.items() if is_watched]

    def watch(self, word: str, is_watched: bool = True) -> None:
        with self._file.editing() as record:
            record.setdefault("watch", {})[word] = is_watched

    def notes(self) -> dict[str, str]:
        return self._file.read().get("notes", {})

    def note(self, word: str, text: str) -> None:
        """An empty text removes the note."""
        with self._file.editing() as record:
            notes = record.setdefault("notes", {})
            notes[word] = text
            if not text:
                del notes[word]
