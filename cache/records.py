"""Small files that are replaced whole or not at all."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .errors import DamagedError, SemdriftError
from .fingerprint import fingerprint

FORMAT = 1

Record = dict[str, Any]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a path to write to, which takes the place of `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(6).hex()}{path.suffix}.part")
    try:
        yield draft
        with draft.open("r+b") as stream:
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def check_format(record: Record, name: object) -> None:
    found = record.get("format")
    if isinstance(found, int) and found > FORMAT:
        raise SemdriftError(
            f"{name} has format {found}, newer than the format {FORMAT} that this release reads; upgrade semdrift-tui."
        )


def encode(record: Record) -> bytes:
    """JSON with the format version and a checksum."""
    content = {"format": FORMAT, **record}
    return json.dumps({**content, "checksum": fingerprint(content)}).encode()


def decode(data: bytes, name: Path | str) -> Record:
    try:
        record = json.loads(data)
    except (ValueError, RecursionError):
        raise DamagedError(name) from None
    if not isinstance(record, dict):
        raise DamagedError(name)
    check_format(record, name)
    if record.pop("checksum", None) != fingerprint(record):
        raise DamagedError(name)
    return record


def read_record(path: Path) -> Record:
    try:
        return decode(path.read_bytes(), path)
    except OSError:
        raise DamagedError(path) from None
