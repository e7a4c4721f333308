"""An era's spooled documents to its text stage: token ids, the sentences as written, and each document's details."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import numpy as np

from ...cache.stages import Stage, StageWriter, stage_key
from ...errors import SemdriftError
from ..corpus.dates import year_name
from ..corpus.eras.sorting import Spooled
from ..corpus.tokens.masking import Masker
from ..corpus.tokens.sentences import split_sentences
from ..corpus.tokens.spelling import Speller
from ..corpus.tokens.tokeniser import Tokeniser, check_segmented
from ..plan.recipe import METHOD, Recipe
from ..plan.settings import values
from .tokens import UNDATED, TextWriter

MOST_TOKENS = 2**32 - 1  # in one era: the index holds positions in 32 bits

_BATCH = 1 << 20  # characters
_TAG = re.compile(r"\[[^\[\]\n]{1,40}\]")


@dataclass(frozen=True)
class EncodingJob:
    era: str
    documents: list[Spooled]
    recipe: Recipe
    spared: tuple[str, ...]  # words never guessed to be names
    spool: Path

    @property
    def key(self) -> str:
        documents = [(item.digest.hex(), item.about[:4], item.sentence_per_line) for item in self.documents]
        return stage_key("text", METHOD, values(self.recipe, "text"), self.spared, documents)

    @property
    def size(self) -> int:
        return sum(item.size for item in self.documents)


def encode_era(job: EncodingJob, advance: Callable[[int], None] = lambda characters: None) -> Stage:
    """The stage is sealed beside the spool, and not yet in the cache."""
    stage = StageWriter(job.spool.parent)
    tokeniser, text, written = Tokeniser(job.recipe, set(job.spared)), TextWriter(stage), stage.lines("sentences")
    document_lengths, tags = np.zeros(len(job.documents), np.int64), Counter[str]()
    with_overlong: dict[str, None] = {}
    for sentences, owners in _batches(job):
        try:
            numbers, lengths, overlong = tokeniser.encode(sentences)
        except SemdriftError as error:
            raise SemdriftError(f"In the era '{job.era}': {error}") from None
        text.add(numbers, lengths)
        with_overlong |= {job.documents[owners[sentence]].about.source: None for sentence in overlong}
        if text.tokens > MOST_TOKENS:
            raise SemdriftError(f"The era '{job.era}' is over the limit of {MOST_TOKENS:,} tokens; make more eras.")
        written.extend(list(compress(sentences, lengths.tolist())))
        np.add.at(document_lengths, owners, lengths)
        joined = "\n".join(sentences)
        tags.update(_TAG.findall(joined))
        advance(len(joined))
    if not text.tokens:
        raise SemdriftError(f"The era '{job.era}' has no words; add text to it, or name other eras with --eras.")
    words, masked = tokeniser.resolve(text.counts)
    check_segmented(*text.finish(words, document_lengths, _write_documents(stage, job.documents)), job.era)
    ranked = (+masked).most_common()
    stage.lines("masked").extend([form for form, _ in ranked])
    stage["masked_counts"] = np.array([count for _, count in ranked], np.int64)
    # Only the tags that reach the tokens are worth pointing out.
    masker = Masker(job.recipe, Speller(job.recipe))
    stage.info["tags"] = {tag: count for tag, count in tags.most_common(20) if masker([tag]) == [tag]}
    stage.info["overlong"] = list(with_overlong)
    return stage.seal()


def _batches(job: EncodingJob) -> Iterator[tuple[list[str], list[int]]]:
    """Sentences, and the document that each is from."""
    by_line = job.recipe.sentences == "lines" or job.recipe.tokens == "given"
    sentences, owners, size = [], [], 0
    with job.spool.open("rb", buffering=0) as spool:
        for number, item in enumerate(job.documents):
            spool.seek(item.cuts[0])
            for start, end in zip(item.cuts, item.cuts[1:], strict=False):
                found = split_sentences(spool.read(end - start).decode(), by_line or item.sentence_per_line)
                sentences += found
                owners += [number] * len(found)
                size += end - start
                if size > _BATCH and sentences:
                    yield sentences, owners
                    sentences, owners, size = [], [], 0
    if sentences:
        yield sentences, owners


def _write_documents(stage: StageWriter, documents: list[Spooled]) -> np.ndarray:
    """Returns each document's unit."""
    abouts = [item.about for item in documents]
    numbers: dict[str | int, int] = {}
    units, names = [], []
    for index, about in enumerate(abouts):
        units.append(numbers.setdefault(about.unit.casefold() or index, len(numbers)))
        if len(numbers) > len(names):
            names.append(about.unit or about.source)
    dates = [about.date or ("" if about.year is None else year_name(about.year)) for about in abouts]
    for name, lines in (("sources", [about.source for about in abouts]), ("dates", dates), ("unit_names", names)):
        stage.lines(name).extend([line.replace("\n", " ") for line in lines])
    stage["years"] = np.array([UNDATED if about.year is None else about.year for about in abouts], np.int32)
    return np.array(units)
