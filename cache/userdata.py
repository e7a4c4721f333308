"""What a user made: watch lists, notes, the record of declared shifts, preferences. Plain JSON in the data folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import SemdriftError, writing
from .paths import data_folder
from .records import FORMAT, Record, check_format, replacing


class UserFile:
    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> Record:
        try:
            record = dict(json.loads(self.path.read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            return {}
        except (OSError, ValueError, TypeError) as error:
            raise SemdriftError(f"Could not read {self.path} ({error}); mend that file or move it away.") from error
        check_format(record, self.path)
        return record

    @contextmanager
    def editing(self) -> Iterator[Record]:
        """Read, change and write under a lock, so that two explorers keep each other's changes."""
        from .locks import locked

        fix = "free some space or point SEMDRIFT_DATA_DIR at a folder that you can write to"
        with writing(data_folder(), fix), locked(self.path.with_suffix(".lock")):
            record = {"format": FORMAT, **self.read()}
            yield record
            with replacing(self.path) as draft:
                draft.write_text(json.dumps(record, ensure_ascii=False, indent=1), "utf-8", "backslashreplace")


def study_record(name: str) -> UserFile:
    return UserFile(data_folder() / "studies" / f"{name}.json")


def preferences() -> UserFile:
    return UserFile(data_folder() / "preferences.json")
