"""One pass over a source: every document is put in an era or accounted for, and its text is spooled to disk."""

import hashlib
import json
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import IO

from ....errors import SemdriftError
from ...files.opening import NotTextError, SourceFile
from ...plan.identity import sample_of
from ...plan.recipe import Recipe
from ...plan.source import Source
from ...progress import Monitor
from ..documents import Document, Files, Skipped, Spooled
from ..readers.listing import Listing, list_files
from ..readers.table import frame_documents
from .grouping import Grouping, group


@dataclass(frozen=True)
class SortedCorpus:
    eras: dict[str, list[Spooled]]
    skipped: list[Skipped]
    notes: list[str]
    sample: tuple[str, ...] = ()  # of all its documents, whether or not an era takes them
    vectors: dict[str, SourceFile] = field(default_factory=dict)  # by era, where the source is trained vectors


def sort_into_eras(source: Source, recipe: Recipe, spool: Path, monitor: Monitor) -> SortedCorpus:
    with ExitStack() as stack:
        found = Listing("table", [], [], {}, []) if source.frame is not None else list_files(source, stack)
        if found.kind == "vectors":
            return _vector_files(source, found)
        stream, spooled, skipped = stack.enter_context(spool.open("wb")), [], list(found.skipped)
        for document in _documents(source, found, monitor.reach):
            monitor.tick()
            item = _spool(document, stream, recipe.min_document_words) if isinstance(document, Document) else document
            if isinstance(item, Spooled):
                spooled.append(item)
            else:
                skipped.append(item)
    if not spooled:
        raise SemdriftError(
            f"No document in {source.path.name} has text to read{describe_skipped(skipped)}; check the source."
        )
    grouping = group(source.eras, [item.about for item in spooled], [item.size for item in spooled], found.folders)
    eras = _place(spooled, grouping, skipped, recipe.keep_duplicates)
    _check(eras, skipped, source)
    notes = [note for note in (*found.notes, grouping.note) if note]
    return SortedCorpus(eras, skipped, notes, sample_of(item.digest for item in spooled))


def _documents(source: Source, found: Listing, progress: Callable[[float], None]) -> Iterator[Document | Skipped]:
    if source.frame is not None:
        return frame_documents(source.frame, source.reading)

    def files() -> Files:
        for done, file in enumerate(found.files):
            progress(done / len(found.files))
            yield file

    return import_module(f"..readers.{found.kind}", __package__).documents(files(), source.reading)


def _spool(document: Document, stream: IO[bytes], fewest_words: int) -> Spooled | Skipped:
    digest, cuts, words = hashlib.sha256(), [stream.tell()], 0
    try:
        for piece in document.text:
            text = unicodedata.normalize("NFC", piece.replace("\r\n", "\n").replace("\0", " ")).strip()
            data = text.encode(errors="replace")
            digest.update(data)
            cuts.append(cuts[-1] + stream.write(data))
            words += len(text.split(None, fewest_words))
    except NotTextError:
        return Skipped(document.about.source, "not a text file")
    if words < max(1, fewest_words):
        return Skipped(document.about.source, f"under {fewest_words} words" if words else "no text")
    attributes = json.dumps(document.about.attributes, sort_keys=True)
    return Spooled(
        document.about._replace(attributes={}),
        attributes,
        digest.digest()[:16],
        tuple(cuts),
        document.sentence_per_line,
    )


def _place(
    spooled: list[Spooled], grouping: Grouping, skipped: list[Skipped], keep_duplicates: bool
) -> dict[str, list[Spooled]]:
    """Within an era, documents stand in order of year and then of content: names and row order change nothing."""
    if not grouping.by_year and any(item.about.year is None for item in spooled):
        # Where only some file names hold a number like a year, it is a serial number.
        spooled = [item if item.about.date else item._replace(about=item.about._replace(year=None)) for item in spooled]
    eras: dict[str, list[Spooled]] = {name: [] for name in grouping.names}
    seen: dict[tuple[int, bytes], Spooled] = {}
    for item in sorted(spooled, key=lambda item: (item.about.year is not None, item.about.year, item.digest)):
        era = grouping.place(item.about)
        if isinstance(era, str):
            skipped.append(Skipped(item.about.source, era))
            continue
        # A reprint belongs to its first year, but a text that the user put in two eras stays in both.
        original = seen.setdefault((0 if grouping.by_year else era, item.digest), item)
        if original is item or keep_duplicates:
            eras[grouping.names[era]].append(item)
        else:
            skipped.append(Skipped(item.about.source, f"duplicate of {original.about.source}"))
    return eras


def kind_of_reason(reason: str) -> str:
    """All duplicates are of one kind."""
    return reason.partition(" of ")[0]


def count_reasons(skipped: list[Skipped]) -> dict[str, int]:
    return dict(Counter(kind_of_reason(reason) for _, reason in skipped).most_common())


def describe_skipped(skipped: list[Skipped]) -> str:
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in count_reasons(skipped).items())
    return f" (skipped: {reasons})" if reasons else ""


def _check(eras: dict[str, list[Spooled]], skipped: list[Skipped], source: Source) -> None:
    if len(eras) < 2:
        raise SemdriftError(
            f"{source.path.name} makes only one era and change needs two; give a subfolder or file per era, "
            "or dates and --eras (see --date-column, --era-column and --pattern)."
        )
    for name, documents in eras.items():
        if not documents:
            raise SemdriftError(
                f"The era '{name}' is empty{describe_skipped(skipped)}; add text to it, or name other eras with --eras."
            )


def _vector_files(source: Source, found: Listing) -> SortedCorpus:
    abouts = [about._replace(year=None) if source.eras.method == "auto" else about for _, about in found.files]
    spooled = [Spooled(about, "{}", about.source.encode(), (0, 1), False) for about in abouts]
    skipped = list(found.skipped)
    grouping = group(source.eras, abouts, [1] * len(abouts), found.folders)
    eras = _place(spooled, grouping, skipped, keep_duplicates=False)
    _check(eras, skipped, source)
    files = {file.name: file for file, _ in found.files}
    for name, items in eras.items():
        if len(items) > 1 or files[items[0].about.source].member:
            raise SemdriftError(f"The era '{name}' needs exactly one file of vectors, outside any zip or tar archive.")
    vectors = {name: files[items[0].about.source] for name, items in eras.items()}
    return SortedCorpus(eras, skipped, [grouping.note] if grouping.note else [], vectors=vectors)
