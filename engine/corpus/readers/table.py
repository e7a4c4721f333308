"""Tables: a row is a document. Its cells give the text, date, era, author and attributes, and whether to keep it."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import Any

from ....errors import UsageError, suggestion
from ...dates import dated
from ...files.rows import Row, column_key, first_present, frame_records, plain_label, read_rows, record_rows
from ...plan.source import Reading, parse_condition, passes
from ..documents import About, Document, Files, Skipped, attributes_of, combined

_TEXT = "text full_text fulltext speech_text transcript content contents body speech talk article sentence utterance"
_TEXT += " tweet message document texte texto"
_DATE = "year date pub_year publication_year publication_date pub_date published datetime timestamp created_at jahr"
_ERA = "era period epoch"
_AUTHOR = "author speaker author_name speaker_name writer creator president orator user work"
_TITLE = "title doc_id document_id id"


def _names(chosen: str, usual: str) -> list[str]:
    return [column_key(chosen)] if chosen else usual.split()


class Columns:
    def __init__(self, reading: Reading) -> None:
        self.text = _names(reading.text_column, _TEXT)
        self._roles = [
            self.text,
            _names(reading.date_column, _DATE + " decade"),
            _names(reading.era_column, "" if reading.date_column else _ERA),
            _names(reading.author_column, _AUTHOR),
            _TITLE.split(),
        ]
        conditions = list(map(parse_condition, reading.where))
        self._filtered = list(dict.fromkeys(condition.column for condition in conditions))
        self._passes = lru_cache(maxsize=1 << 16)(partial(passes, conditions=conditions))
        chosen = (reading.date_column, reading.era_column, reading.author_column)
        self._required = [*(column_key(name) for name in chosen if name), *self._filtered]
        self._find = cache(self._find_roles)

    def _find_roles(self, columns: Sequence[str]) -> list[str]:
        return [first_present(names, columns) or "\0" for names in self._roles]

    def checked(self, rows: Iterator[tuple[int, Row]], table: str) -> Iterator[tuple[int, Row]]:
        """The same rows, or an error if none of them has a column that the user named."""
        seen: set[str] = set()
        for number, row in rows:
            seen.update(row)
            yield number, row
        for name in self._required:
            if seen and name not in seen:
                raise UsageError(f"{table} has no column '{name}'; {suggestion(name, sorted(seen))}")

    def describe(self, row: Row, place: str, without: Sequence[str] = ()) -> About | Skipped:
        """`place` says where the row is. The columns in `without` are no attributes."""
        text_column, *others = self._find(tuple(row))
        date, label, unit, title = (row.get(column, "") for column in others)
        for column in self._filtered:
            if not self._passes(row.get(column, ""), column):
                return Skipped(place, f"left out by the filter on {column}")
        source = f"{title[:80]} ({place})" if title else place
        attributes = attributes_of(
            {name: plain_label(cell) for name, cell in row.items() if name not in (text_column, *without)}
        )
        date, unit, label = map(plain_label, (date, unit, label))
        return About(source, dated(date, place), date, unit, label, attributes=attributes)

    def documents(self, rows: Iterator[tuple[int, Row]], table: str, file: About) -> Iterator[Document | Skipped]:
        """One a row. What a row leaves unsaid comes from `file`, what is known of the table itself."""
        for number, row in self.checked(rows, table):
            place = f"{table} row {number}"
            text = row.get(self._find(tuple(row))[0], "")
            about = self.describe(row, place) if text else Skipped(place, "no text")
            yield about if isinstance(about, Skipped) else Document(combined(about, file), [text])


def documents(files: Files, reading: Reading) -> Iterator[Document | Skipped]:
    columns = Columns(reading)
    for file, about in files:
        rows = read_rows(file, columns.text, "name the column of text with --text-column", reading.encoding)
        yield from columns.documents(rows, file.name, about)


def frame_documents(frame: Any, reading: Reading) -> Iterator[Document | Skipped]:
    columns = Columns(reading)
    rows = record_rows(frame_records(frame), "The DataFrame", columns.text, "name it with text_column=")
    return columns.documents(rows, "DataFrame", About(""))
