"""What a user made: watch lists, notes, the record of declared shifts, preferences. Plain JSON in the data folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import SemdriftError, explained, writing
from .paths import DATA_FIX, data_folder, file_name
from .records import Record, check_format, replacing

USER_FORMAT = 1  # these files change at their own pace, and outlive the cache


class UserFile:
    def __init__(self, path: Path) -> None:
        self.path = path

    def content(self) -> bytes:
        try:
            return self.path.read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return b"{}"
        except OSError as error:
            raise explained(error, f"read {self.path}", "check that you may read it") from error

    def read(self) -> Record:
        try:
            record = dict(json.loads(self.content()))
        except (ValueError, TypeError) as error:
            raise self.wrong(str(error)) from error
        check_format(record, self.path, USER_FORMAT)
        return record

    def wrong(self, cause: str) -> SemdriftError:
        return SemdriftError(f"Could not read {self.path} ({cause}); mend that file or move it away.")

    @contextmanager
    def editing(self) -> Iterator[Record]:
        """Read, change and write under a lock, so that two explorers keep each other's changes."""
        from .locks import locked

        with writing(data_folder(), DATA_FIX), locked(self.path.with_suffix(".lock")):
            record = {"format": USER_FORMAT, **self.read()}
            yield record
            with replacing(self.path) as draft:
                draft.write_text(json.dumps(record, ensure_ascii=False, indent=1), "utf-8", "backslashreplace")


def study_record(name: str) -> UserFile:
    return UserFile(data_folder() / "studies" / file_name(f"{name}.json"))


def study_records() -> list[UserFile]:
    return [UserFile(path) for path in sorted((data_folder() / "studies").glob("*.json"))]


def word_record(name: str, word_mark: str) -> UserFile:
    """A file for each word, since the examples that a sense is known by are many."""
    return UserFile(data_folder() / "studies" / file_name(f"{name}.words") / f"{word_mark}.json")


def word_records(name: str) -> list[UserFile]:
    return [UserFile(path) for path in sorted((data_folder() / "studies" / file_name(f"{name}.words")).glob("*.json"))]


def declarations() -> UserFile:
    return UserFile(data_folder() / "declarations.json")


def preferences() -> UserFile:
    return UserFile(data_folder() / "preferences.json")
