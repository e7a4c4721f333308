"""Names that follow from content."""

import hashlib
import json
from pathlib import Path


def fingerprint(*parts: object) -> str:
    """The same for the same JSON-like values, on any machine."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:24]


def file_hash(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
