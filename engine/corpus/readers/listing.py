"""Which of a source's files make up the corpus, and what their paths and a metadata table say about them."""

import re
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from ....errors import SemdriftError, UsageError
from ...dates import dated, year_in_path
from ...files.opening import SourceFile, kind_of, members, open_bytes, single_file, split_name
from ...files.rows import column_key, first_present, read_rows
from ...plan.source import Source
from ..documents import About, Skipped, attributes_of, combined
from .table import Columns

_FILE_COLUMNS = ["file", "filename", "file_name", "path", "filepath", "fileid", "doc_id", "document", "id", "name"]
_FIELDS = {"year": r"-?\d{1,4}", "date": "[^/]+?", "author": "[^/]+?", "era": "[^/]+?"}


@dataclass(frozen=True)
class Listing:
    kind: str  # text, conllu, table or vectors
    files: list[tuple[SourceFile, About]]
    skipped: list[Skipped]
    folders: dict[str, bool]  # the top-level entries that could be eras, and whether each is a folder
    notes: list[str]


def list_files(source: Source, stack: ExitStack) -> Listing:
    everything: list[SourceFile] = []
    for file in source.files():
        if kind_of(file.name) == "archive" and not file.problem:
            beside = file.name[: file.name.rfind("/") + 1] + split_name(file.name)[0] + "/"
            everything += members(file, "" if source.path.is_file() else beside, stack)
        else:
            everything.append(file)
    metadata = _metadata_file(source, everything)
    everything = [f._replace(problem="the metadata table") if _same(f, metadata) else f for f in everything]
    kinds = [None if file.problem else _kind(file) for file in everything]
    kind = _main_kind(everything, kinds, source.path)
    chosen = [file for file, found in zip(everything, kinds, strict=True) if found == kind]
    skipped = [
        Skipped(file.name, file.problem or (f"not {kind}, as most files here are" if found else "not a text file"))
        for file, found in zip(everything, kinds, strict=True)
        if found != kind
    ]
    empty = [file for file in everything if file.problem == "empty folder"]
    depth = _wrapping(chosen + empty)
    folders = {_top(file, depth): file.name.count("/") > depth for file in chosen + empty}
    describe = _Describer(source, metadata, kind, depth)
    described = [(file, describe(file)) for file in chosen]
    return Listing(
        kind,
        [(file, about) for file, about in described if isinstance(about, About)],
        skipped + [about for _, about in described if isinstance(about, Skipped)],
        folders,
        [f"Documents are described by {metadata.name}."] if metadata else [],
    )


def _same(file: SourceFile, other: SourceFile | None) -> bool:
    return other is not None and (file == other or (file.member is None and file.path == other.path))


def _metadata_file(source: Source, files: list[SourceFile]) -> SourceFile | None:
    if source.reading.metadata:
        return single_file(Path(source.reading.metadata))
    tables = [file for file in files if not file.problem and kind_of(file.name) == "table"]
    named = [file for file in tables if split_name(file.name)[0].lower() == "metadata"]
    return named[0] if len(named) == 1 and len(files) > 1 else None


def _kind(file: SourceFile) -> str | None:
    kind = kind_of(file.name)
    if kind == "text" and not file.member:
        with open_bytes(file) as stream:
            if re.match(rb"\d+ \d+\s*\n\S+ -?\d+\.\d+\S* -?\d+\.\d", stream.read(300)):
                return "vectors"
    return None if kind == "archive" else kind


def _main_kind(files: list[SourceFile], kinds: list[str | None], path: Path) -> str:
    count, size = Counter(kind for kind in kinds if kind), Counter[str | None]()
    for file, kind in zip(files, kinds, strict=True):
        size[kind] += file.size
    if not count:
        raise SemdriftError(
            f"{path} holds nothing to read; give .txt or .conllu files, a table (CSV, TSV, JSON, Parquet, xlsx) "
            "or .vec files."
        )
    return max(count, key=lambda kind: (count[kind], size[kind]))


def _wrapping(files: list[SourceFile]) -> int:
    """How many folders hold everything, as the one at the top of an archive does."""
    depth = 0
    for names in zip(*(file.name.split("/")[:-1] for file in files), strict=False):
        if len(set(names)) > 1:
            break
        depth += 1
    return depth


def _top(file: SourceFile, depth: int) -> str:
    parts = file.name.split("/")[depth:]
    return parts[0] if len(parts) > 1 else split_name(file.name)[0]


def _compile(pattern: str) -> re.Pattern[str]:
    """A template such as {author}_*_{year}.txt, or a regular expression with those groups."""
    expression = pattern
    if "(?P<" not in pattern:
        expression = "(?:^|/)"
        for part in re.split(r"(\{\w*\}|\*\*/?|\*)", pattern):
            if part.strip("{}") in _FIELDS and part.startswith("{"):
                expression += f"(?P<{part[1:-1]}>{_FIELDS[part[1:-1]]})"
            elif re.fullmatch(r"\{[^\W\d]\w*\}", part) and f"<{part[1:-1]}>" not in expression:  # an attribute
                expression += f"(?P<{part[1:-1]}>[^/]*?)"
            elif part.startswith(("{", "*")):
                expression += ".*?" if part.startswith("**") else "[^/]*?"
            else:
                expression += re.escape(part)
        expression += r"(?:\.[a-z]\w*)*$"
    try:
        compiled = re.compile(expression, re.IGNORECASE)
    except re.error as error:
        raise UsageError(f"The pattern '{pattern}' is not valid ({error}); write it as {{author}}_{{year}}.") from None
    if not compiled.groupindex.keys() & _FIELDS.keys():
        raise UsageError(f"The pattern '{pattern}' reads nothing; put {{year}}, {{date}}, {{author}} or {{era}} in it.")
    return compiled


def _gist(row: About | Skipped) -> object:
    """What two rows for one file must agree on."""
    return row.reason if isinstance(row, Skipped) else (row.year, row.date, row.unit, row.label)


class _Describer:
    def __init__(self, source: Source, metadata: SourceFile | None, kind: str, depth: int) -> None:
        self._kind, self._depth = kind, depth
        self._listed = {name.strip("/") for rule in source.eras.rules if len(rule.sources) > 1 for name in rule.sources}
        self._pattern = _compile(source.reading.pattern) if source.reading.pattern else None
        self._rows: dict[str, About | Skipped] | None = None
        if metadata:
            self._rows, columns = {}, Columns(source.reading)
            rows = read_rows(metadata, _FILE_COLUMNS, "add a column of file names", source.reading.encoding)
            for number, row in columns.checked(rows, metadata.name):
                name = row.get(first_present(_FILE_COLUMNS, row) or "", "").replace("\\", "/").removeprefix("./")
                about = columns.describe(row, f"{metadata.name} row {number}", without=_FILE_COLUMNS)
                if name and _gist(self._rows.setdefault(name.casefold(), about)) != _gist(about):
                    raise SemdriftError(f"{metadata.name} describes {name} twice, differently; keep one row for it.")
        elif source.reading.where and kind != "table":
            raise UsageError("--where filters the rows of a table; give a table, or one for these files as --metadata.")

    def __call__(self, file: SourceFile) -> About | Skipped:
        about = self._from_path(file)
        if self._pattern:
            if not (match := self._pattern.search(file.name)):
                return Skipped(file.name, "does not match the pattern")
            found = match.groupdict("")
            date = found.get("date") or found.get("year", "")
            own = About(file.name, dated(date, file.name), date, found.get("author", ""), found.get("era", ""))
            own = own._replace(attributes=attributes_of({column_key(name): value for name, value in found.items()}))
            about = combined(own, about)
        if self._rows is None:
            return about
        parts = file.name.casefold().split("/")
        stem = split_name(parts[-1])[0]
        names = ("/".join([*parts[start:-1], end]) for start in range(len(parts)) for end in (parts[-1], stem))
        row = next((self._rows[name] for name in names if name in self._rows), None)
        if not isinstance(row, About):
            return Skipped(file.name, row.reason if row else "not in the metadata table")
        return combined(row._replace(source=file.name), about)

    def _from_path(self, file: SourceFile) -> About:
        try:
            year = year_in_path(file.name) if self._kind != "conllu" or not file.label else None
        except ValueError:
            year = None
        parent = file.name.rpartition("/")[0]
        is_work = self._kind == "conllu" and (parent in self._listed or file.name.count("/") > self._depth + 1)
        top = _top(file, self._depth)
        is_in_subfolder = file.name.count("/") > self._depth and not file.name.startswith("../")
        attributes = {"folder": top} if is_in_subfolder else {}
        return About(file.name, year, "", parent if is_work else "", file.label, top, attributes)
