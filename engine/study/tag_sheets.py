"""Tags as the rows of a spreadsheet, so that a colleague can tag."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ...cache.paths import typed_path
from ...errors import SemdriftError
from ..answers.choices import ME, UNCLEAR, Choices, Tag, is_same_name
from ..answers.plain import Row
from ..answers.quoting import Passage, as_remembered, bookmark_of, find_again, passage_at, spots_by_id
from ..answers.worked import Worked
from ..dates import dated
from ..files.opening import single_file
from ..files.records import frame_records
from ..files.rows import plain_label, read_rows, record_rows
from ..stages.shelf import Shelf
from ..stages.uses import Spot
from ..wording import plural
from .tagging import USUAL_SAMPLE, Tagging, names_in
from .word_files import WordFiles

TAG_COLUMNS = ["word", "id", "era", "year", "unit", "left", "keyword", "right", "tag", "tagger", "in_sample", "is_lost"]

_CONTEXT = 1  # sentences on each side, for a tagger to judge by


@dataclass(frozen=True)
class TagsRead:
    tags: int
    lost: int  # of those: kept, though the study has no such passage

    def __str__(self) -> str:
        lost = f"; {self.lost:,} of them name no passage here, and are listed as lost" if self.lost else ""
        return f"Read {plural(self.tags, 'tag')}{lost}."


class _Line(NamedTuple):
    passage: Passage  # as far as the sheet tells
    sense: str
    tagger: str


class TagSheets:
    def __init__(self, shelf: Shelf, files: WordFiles, worked: Callable[[str], Worked]) -> None:
        self._shelf, self._files, self._worked = shelf, files, worked

    def tags(self, query: str | None = None) -> list[Row]:
        """Of one word or of all, with the tags whose text is gone."""
        if query is None:
            return [row for word in self._files.words() for row in self.tags(word)]
        try:
            worked = self._worked(query)
            spots = [find_again(self._shelf, worked.hits, tag.use) for tag in worked.choices.tags]
        except SemdriftError:  # the study may have lost the word itself
            if not (tags := self._files.choices(query).tags):
                raise
            return [self._row(query, tag, None, ()) for tag in tags]
        return [self._row(worked.text, *own, worked.drawn) for own in zip(worked.choices.tags, spots, strict=True)]

    def _row(self, word: str, tag: Tag, spot: Spot | None, sample: Collection[Spot]) -> Row:
        passage = passage_at(self._shelf, spot) if spot else as_remembered(tag.use)
        about = {"word": word, "tag": tag.sense, "tagger": tag.tagger, "in_sample": spot in sample, "is_lost": not spot}
        return {column: (vars(passage) | about)[column] for column in TAG_COLUMNS}

    def sample(self, query: str, per_era: int | None = None) -> list[Row]:
        """With no date, source, guess or tag. With no size given, the sample that was drawn last."""
        if per_era is not None or not self._worked(query).drawn:
            Tagging(self._shelf, self._files).draw_sample(self._worked(query), per_era or USUAL_SAMPLE)
        worked = self._worked(query)
        numbered = (f"{number} = {name}" for number, name in enumerate(names_in(worked.choices), 1))
        choices = "; ".join([*numbered, f"{UNCLEAR} = unclear"])
        return [
            {"word": worked.text, "id": own.id, "left": own.left, "keyword": own.keyword, "right": own.right}
            | {"tag": "", "choices": choices}
            for own in (passage_at(self._shelf, spot, _CONTEXT) for spot in worked.drawn)
        ]

    def read(self, query: str, table: Any, *, tagger: str = "", force: bool = False) -> TagsRead:
        """From a file or a DataFrame. Nothing is saved unless all is well."""
        shelf, worked = self._shelf, self._worked(query)
        rows = ((place, row) for place, row in _rows(table) if row.get("tag") and _is_about(worked, shelf, row))
        if not (lines := [_line(row, place, tagger) for place, row in rows]):
            raise SemdriftError(f"No row has a tag for '{worked.text}'; write the senses in the column 'tag'.")
        if not (spots := _spots(shelf, worked, lines)):
            raise SemdriftError(f"No row's id is a passage of '{worked.text}' here; check the word and the study.")
        by_tagger: dict[str, dict[Spot, str]] = defaultdict(dict)
        for line in lines:
            spot = spots.get(line.passage.id)
            if spot and not is_same_name(by_tagger[line.tagger].setdefault(spot, line.sense), line.sense):
                raise SemdriftError(f"The passage {line.passage.id} has two tags by '{line.tagger}'; keep one.")
        if not force:
            _refuse_overwriting(worked, by_tagger)
        lost = [Tag(bookmark_of(own.passage), own.sense, own.tagger) for own in lines if own.passage.id not in spots]

        def edited(choices: Choices) -> Choices:
            for who, senses in by_tagger.items():
                choices = Tagging(shelf, self._files).with_tags(worked, choices, senses, who)
            known = {(tag.use["id"], tag.tagger) for tag in choices.tags}
            return replace(
                choices, tags=choices.tags + [tag for tag in lost if (tag.use["id"], tag.tagger) not in known]
            )

        self._files.edit(worked.text, edited)
        return TagsRead(len(lines), len(lost))


def _rows(table: Any) -> Iterator[tuple[str, dict[str, str]]]:
    """Each with where it stands."""
    fix = "write the senses in a column of that name, beside 'id'"
    if hasattr(table, "columns"):
        name, rows = "the DataFrame", record_rows(frame_records(table), "The DataFrame", ["tag"], fix)
    else:
        name, rows = typed_path(table).name, read_rows(single_file(typed_path(table)), ["tag"], fix)
    return ((f"Row {number} of {name}", row) for number, row in rows)


def _is_about(worked: Worked, shelf: Shelf, row: dict[str, str]) -> bool:
    word = _as_typed(row.get("word", ""))
    return not word or worked.text in (word, shelf.speller(word))


def _as_typed(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return re.sub(r"^'(?=\s*[=+@-])", "", cell)


def _line(row: dict[str, str], place: str, tagger: str) -> _Line:
    if not row.get("id"):
        raise SemdriftError(f"{place} has a tag and no id; keep the column 'id' as it was written.")
    sense = " ".join(_as_typed(plain_label(row["tag"])).split())
    if sense.isdigit():  # a number means nothing by itself, since senses are renumbered
        choices = dict(re.findall(r"(?:^|; )(\d+) = (.*?)(?=; \S+ = |$)", row.get("choices", "")))
        sense = choices.get(sense) or f"sense {sense}"
    left, keyword, right, unit = (_as_typed(row.get(column, "")) for column in ("left", "keyword", "right", "unit"))
    passage = Passage(row["id"].lower(), "", dated(row.get("year", ""), place), "", unit, "", left, keyword, right)
    who = " ".join((tagger or row.get("tagger") or ME).split()).casefold()
    return _Line(passage, UNCLEAR if sense.casefold() == "unclear" else sense, who)


def _spots(shelf: Shelf, worked: Worked, lines: list[_Line]) -> dict[str, Spot]:
    """An id that was stored still leads to its use when an edit has given that another."""
    stored = {one.use["id"]: one.use for one in (*worked.choices.sample, *worked.choices.tags)}
    ids = {line.passage.id for line in lines}
    known = {id: spot for id in ids & stored.keys() if (spot := find_again(shelf, worked.hits, stored[id]))}
    return known | (spots_by_id(shelf, worked.hits, ids - known.keys()) if ids - known.keys() else {})


def _refuse_overwriting(worked: Worked, by_tagger: dict[str, dict[Spot, str]]) -> None:
    for who, senses in by_tagger.items():
        earlier = worked.tagged.by_tagger.get(who, {})
        if changed := sum(not is_same_name(earlier.get(spot, sense), sense) for spot, sense in senses.items()):
            raise SemdriftError(
                f"That would change {plural(changed, 'tag')} by '{who}'; say whose these are with --tagger NAME, or "
                "replace the earlier ones with --force."
            )
