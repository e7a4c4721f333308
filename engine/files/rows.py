"""Tables in any of the usual formats, as numbered rows of text."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from ...errors import SemdriftError
from .opening import SourceFile, check_expansion, open_bytes, open_text, split_name

Row = dict[str, str]  # by column_key

_ROWS_ABOVE_HEADER = 50


class _QuotingError(SemdriftError):
    pass


class NoHeaderError(SemdriftError):
    def __init__(self, name: str, wanted: Sequence[str], seen: Iterable[str], fix: str) -> None:
        cells = ", ".join(cell[:30] for cell in islice(seen, 12)) or "nothing"
        super().__init__(f"{name} has no column '{wanted[0]}' (it has: {cells}); {fix}.")


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    return re.sub(r"[\s_.-]+", "_", name.strip().strip("\ufeff\"'").casefold())


def plain_label(value: str) -> str:
    """A spreadsheet turns the label 1987 into 1987.0."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", value) if value.endswith("0") else value


def first_present(names: Sequence[str], columns: Collection[str]) -> str | None:
    return next((name for name in names if name in columns), None)


def read_rows(file: SourceFile, wanted: Sequence[str], fix: str, encoding: str = "") -> Iterator[tuple[int, Row]]:
    """The rows that are not blank. The header is the first row that has a `wanted` column; else `fix` is advised."""
    suffix = split_name(file.name)[1]
    if suffix in (".jsonl", ".ndjson", ".json", ".parquet"):
        records = _parquet(file) if suffix == ".parquet" else _json(file, encoding)
        return record_rows(records, file.name, wanted, fix)
    grid = _workbook(file, wanted) if suffix == ".xlsx" else _delimited(file, wanted, encoding)
    return _grid_rows(grid, file.name, wanted, fix)


def record_rows(records: Iterable[Any], name: str, wanted: Sequence[str], fix: str) -> Iterator[tuple[int, Row]]:
    seen: dict[str, str] = {}
    for number, record in enumerate(records, 1):
        if not isinstance(record, dict):
            raise SemdriftError(f"Record {number} of {name} has no named fields; give one JSON object a document.")
        row = {column_key(str(key)): _cell(value) for key, value in record.items()}
        seen |= row
        if any(row.values()):
            yield number, row
    if not first_present(wanted, seen):
        raise NoHeaderError(name, wanted, seen, fix)


def frame_records(frame: Any) -> Iterator[dict[Any, Any]]:
    for start in range(0, len(frame), 1000):
        part = frame.iloc[start : start + 1000].astype(object)
        yield from part.where(part.notna(), None).to_dict("records")


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(map(str, value))
    return "" if value is None or value != value else str(value).strip()


def _header_width(cells: Sequence[str], wanted: Sequence[str]) -> int:
    """How many columns this row names if it can be the header, else 0."""
    keys = [column_key(cell) for cell in cells if 0 < len(cell) < 200]
    return len(keys) if first_present(wanted, keys) else 0


def _grid_rows(
    grid: Iterator[tuple[int, list[str]]], name: str, wanted: Sequence[str], fix: str
) -> Iterator[tuple[int, Row]]:
    filled = (row for row in grid if any(row[1]))
    top = list(islice(filled, _ROWS_ABOVE_HEADER))
    widths = [_header_width(cells, wanted) for _, cells in top]
    if not any(widths):
        raise NoHeaderError(name, wanted, max((cells for _, cells in top[:5]), key=len, default=[]), fix)
    at = next((index for index, width in enumerate(widths) if width > 1), widths.index(max(widths)))
    header = top[at][1]
    keys = [column_key(cell) for cell in header]
    if keys.count(twice := first_present(wanted, keys) or "") > 1:
        raise SemdriftError(f"{name} has two columns named '{twice}'; rename one.")
    for number, cells in chain(top[at + 1 :], filled):
        if any(cells[len(keys) :]):
            raise SemdriftError(
                f"Row {number} of {name} has more cells than the header; put quotes round text that holds a separator."
            )
        if cells != header:
            yield number, dict(zip(keys, cells + [""] * (len(keys) - len(cells)), strict=False))


def _delimited(file: SourceFile, wanted: Sequence[str], encoding: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(2**31 - 1)
    with open_text(file, encoding) as stream:
        top = [line[:10_000] for line in islice(stream, _ROWS_ABOVE_HEADER)]

    def fit(separator: str) -> tuple[int, int]:
        rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True), []) for line in top]
        return max((_header_width(row, wanted) for row in rows), default=0), len(rows[0]) if rows else 0

    separator = max(",;\t|", key=fit)

    def rows(quoting: Any) -> Iterator[tuple[int, list[str]]]:
        with open_text(file, encoding) as stream:
            reader = csv.reader(stream, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)
            number = 0
            try:
                for number, cells in enumerate(reader, 1):
                    yield number, [cell.strip() for cell in cells]
            except csv.Error as error:
                raise _QuotingError(
                    f"Row {number + 1} of {file.name} has a stray quotation mark; double it, or quote the whole cell."
                ) from error

    quoting = csv.QUOTE_MINIMAL
    if separator == "\t":  # spreadsheets quote tab-separated cells; most scripts do not
        try:
            all(rows(quoting))
        except _QuotingError:
            quoting = csv.QUOTE_NONE
    yield from rows(quoting)


def _workbook(file: SourceFile, wanted: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """The first sheet that has the wanted column."""
    import zipfile

    import pandas as pd

    with open_bytes(file) as stream:
        data = io.BytesIO(stream.read())
        check_expansion(file, sum(part.file_size for part in zipfile.ZipFile(data).infolist()))
        sheets = pd.read_excel(data, sheet_name=None, header=None, dtype=object, na_filter=False, engine="openpyxl")
    grids = [[list(map(_cell, row)) for row in sheet.to_numpy()] for sheet in sheets.values()]
    usable = (grid for grid in grids if any(_header_width(row, wanted) for row in grid[:_ROWS_ABOVE_HEADER]))
    yield from enumerate(next(usable, grids[0]), 1)


def _json(file: SourceFile, encoding: str) -> Iterator[Any]:
    with open_text(file, encoding) as stream:
        if split_name(file.name)[1] != ".json":
            for number, line in enumerate(stream, 1):
                try:
                    yield json.loads(line) if line.strip() else {}
                except ValueError as error:
                    raise SemdriftError(f"Line {number} of {file.name} is not JSON; mend that line.") from error
            return
        data = json.load(stream)
        if isinstance(data, dict):  # records under one key, or one of the layouts that pandas writes
            import pandas as pd

            lists = [value for value in data.values() if isinstance(value, list) and value and type(value[0]) is dict]
            if lists:
                data = lists[0]
            elif {"columns", "data"} <= data.keys():
                data = frame_records(pd.DataFrame(data["data"], columns=data["columns"]))
            else:
                data = frame_records(pd.DataFrame(data, dtype=object))
        yield from data


def _parquet(file: SourceFile) -> Iterator[Any]:
    try:
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise SemdriftError("Reading Parquet needs pyarrow; install it with `pip install pyarrow`.") from None
    with open_bytes(file) as stream:
        table = ParquetFile(stream if stream.seekable() else io.BytesIO(stream.read()))
        groups = range(table.metadata.num_row_groups)
        check_expansion(file, sum(table.metadata.row_group(group).total_byte_size for group in groups))
        for batch in table.iter_batches(256):
            yield from batch.to_pylist()
