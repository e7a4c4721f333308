"""What a table's row says about a document: its text, date, era and author, and whether to keep it."""

from collections.abc import Iterator, Sequence
from functools import cache

from ....errors import SemdriftError, UsageError, suggestion
from ...files.rows import Row, column_key, first_present, plain_label
from ...plan.source import Reading, parse_condition
from ..dates import year_of
from ..documents import About, Document, Skipped

_TEXT = "text full_text fulltext speech_text transcript content contents body speech talk article sentence utterance"
_TEXT += " tweet message document texte texto"
_DATE = "year date pub_year publication_year publication_date pub_date published datetime timestamp created_at jahr"
_ERA = "era period epoch"
_AUTHOR = "author speaker author_name speaker_name writer creator president orator user work"
_TITLE = "title doc_id document_id id"

TEXT_FIX = "name the column of text with --text-column"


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
        self._kept: dict[str, set[str]] = {}
        self._dropped: dict[str, set[str]] = {}
        for column, keeps, value in map(parse_condition, reading.where):
            (self._kept if keeps else self._dropped).setdefault(column, set()).add(value)
        chosen = (reading.date_column, reading.era_column, reading.author_column)
        self._required = [*(column_key(name) for name in chosen if name), *self._kept, *self._dropped]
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

    def describe(self, row: Row, place: str) -> About | Skipped:
        """`place` says where the row is."""
        _, date, label, unit, title = [row.get(column, "") for column in self._find(tuple(row))]
        for column in (*self._kept, *self._dropped):
            value = plain_label(row.get(column, "")).casefold()
            if value in self._dropped.get(column, ()) or value not in self._kept.get(column, (value,)):
                return Skipped(place, f"left out by the filter on {column}")
        source = f"{title[:80]} ({place})" if title else place
        return About(source, dated(date, place), plain_label(date), plain_label(unit), plain_label(label))

    def documents(self, rows: Iterator[tuple[int, Row]], table: str, file: About) -> Iterator[Document | Skipped]:
        """One a row. What a row leaves unsaid comes from `file`, what is known of the table itself."""
        for number, row in self.checked(rows, table):
            place = f"{table} row {number}"
            text = row.get(self._find(tuple(row))[0], "")
            about = self.describe(row, place) if text else Skipped(place, "no text")
            yield about if isinstance(about, Skipped) else Document(combined(about, file), [text])


def dated(date: str, place: str) -> int | None:
    try:
        return year_of(date)
    except ValueError:
        raise SemdriftError(
            f"The date '{date[:40]}' in {place} has no clear year; write the year in full, as in 1987 or 1987-03-04."
        ) from None


def combined(own: About, file: About) -> About:
    year, date = (file.year, file.date) if own.year is None else (own.year, own.date)
    return About(own.source, year, date, own.unit or file.unit, file.label or own.label, file.folder)
