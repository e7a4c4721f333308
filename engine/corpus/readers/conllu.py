"""CoNLL-U files as documents with one sentence a line."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from ....errors import SemdriftError
from ...dates import dated
from ...files.opening import SourceFile, open_text
from ...files.rows import column_key
from ...plan.source import Reading
from ..documents import About, Document, Files, attributes_of, combined

_FORM, _LEMMA, _MISC = 1, 2, 9
_COMMENT = re.compile(r"#+\s*([\w ]+?)\s*(?:[=:]\s*(.*?))?\s*")


def documents(files: Files, reading: Reading) -> Iterator[Document]:
    reader = _Reader(reading)
    for file, about in files:
        yield from reader.documents(file, about)
    reader.finish()


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._field = reading.field.lower()
        self._misc = re.compile(rf"(?:^|\|){re.escape(reading.field)}=([^|\n]*)", re.IGNORECASE)
        self._found = self._field in ("text", "form", "lemma")
        self._used = False

    def documents(self, file: SourceFile, about: About) -> Iterator[Document]:
        """One for the file, or one for each `# newdoc`."""
        self._used = True
        with open_text(file, self._reading.encoding) as stream:
            for head, sentences in groupby(self._sentences(stream, file.name), key=lambda sentence: sentence[0]):
                date = head.get("date") or head.get("year", "")
                source = f"{file.name} {head.get('newdoc', '')}".strip()
                unit = head.get("author") or head.get("work", "")
                attributes = attributes_of({column_key(key): value for key, value in head.items()})
                own = About(source, dated(date, source), date, unit, attributes=attributes)
                yield Document(combined(own, about), _in_pieces(text for _, text in sentences), sentence_per_line=True)

    def finish(self) -> None:
        if self._used and not self._found:
            raise SemdriftError(
                f"No word has the MISC key '{self._reading.field}'; set --field to text, form, lemma or a key in use."
            )

    def _sentences(self, lines: Iterable[str], name: str) -> Iterator[tuple[dict[str, str], str]]:
        """Each with the comments that headed its document."""
        head: dict[str, str] = {}
        in_head, raw, words = True, "", []
        for number, line in enumerate(lines, 1):
            if line[0] == "#":
                comment = _COMMENT.fullmatch(line)
                key, value = (comment[1].lower(), comment[2] or "") if comment else ("", "")
                if key.startswith("newdoc"):
                    head, in_head = {**(head if in_head else {}), "newdoc": value or f"line {number}"}, True
                elif key == "text" and not line.startswith("##"):
                    raw = value
                elif in_head:  # the Digital Corpus of Sanskrit names the work as `## text:`
                    head["work" if key == "text" else key] = value
            elif line.isspace():
                if words:
                    yield head, raw if self._field == "text" and raw else " ".join(words)
                    raw, words = "", []
            else:
                cells, in_head = line.split("\t"), False
                if len(cells) < 10:
                    raise SemdriftError(
                        f"Line {number} of {name} is not CoNLL-U; a word needs ten tab-separated cells."
                    )
                if cells[0].isdigit():  # not a multiword range or an empty node
                    words.append(self._word(cells))
        if words:
            yield head, raw if self._field == "text" and raw else " ".join(words)

    def _word(self, cells: list[str]) -> str:
        """The chosen field, else the form, else the lemma."""
        chosen = cells[_LEMMA] if self._field == "lemma" else "_"
        if self._field not in ("text", "form", "lemma") and (found := self._misc.search(cells[_MISC])):
            chosen, self._found = found[1], True
        for word in (chosen, cells[_FORM], cells[_LEMMA]):
            if word not in ("_", ""):
                return word.replace(" ", "_")
        return ""


def _in_pieces(sentences: Iterator[str]) -> Iterator[str]:
    while piece := list(islice(sentences, 10_000)):
        yield "\n".join(piece) + "\n"
