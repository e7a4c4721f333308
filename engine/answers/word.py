"""One word across the eras."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..corpus.documents import public_name
from ..stages.shelf import Tables
from .change import Change, change_of, few_units_note, lack_in, meaning
from .plain import Row, figure
from .search import masking_note

RATE_CHANGE = 8
UNIT_SHARE, PHRASE_SHARE = 0.4, 0.5

_FEWEST_TO_WARN = 10  # uses


@dataclass(frozen=True)
class Neighbour:
    word: str
    similarity: float | None
    count: int | None
    runs: int  # that have it among their own nearest
    arrived: bool  # it is not on the list of the last era that has one
    leaves: bool  # it is not on the list of the next


@dataclass(frozen=True)
class Phrase:
    text: str
    count: int


@dataclass(frozen=True)
class WordInEra:
    name: str
    count: int | None
    per_million: float | None
    lack: str  # why it has no vector here
    neighbours: list[Neighbour]
    phrases: list[Phrase]


@dataclass(frozen=True)
class WordView:
    word: str
    drift: float | None  # from the first to the last era in which it has a vector
    drift_eras: list[str]
    change: Change  # between the chosen eras
    meaning: str
    steps: list[Change]
    runs: int
    eras: list[WordInEra]
    warnings: list[str]
    masking: str  # how often it was masked; for the study's owner, and never published

    def rows(self) -> list[Row]:
        return [{"era": era.name, **vars(neighbour)} for era in self.eras for neighbour in era.neighbours]


def word_view(tables: Tables, word: int, start: int, end: int) -> WordView:
    text, rows = tables.vocabulary.words[word], tables.space.rows[word]
    present = np.flatnonzero(rows >= 0).tolist()
    lists = {era: tables.neighbours(era)["neighbours"][rows[era]] for era in present}
    eras = []
    for era, count in enumerate(tables.vocabulary.counts[word].tolist()):
        tokens, has_vector = tables.eras[era].tokens, era in lists
        eras.append(
            WordInEra(
                tables.names[era],
                count if tokens else None,
                figure(1e6 * count / tokens) if tokens else None,
                lack_in(tables, count),
                _neighbours(tables, lists, era) if has_vector else [],
                phrases_of(tables, word, era),
            )
        )
    change = change_of(tables, word, start, end)
    span = [present[0], present[-1]] if len(present) > 1 else []
    warnings = [*_concentration(tables, word, eras), *_rate_change(eras[start], eras[end])]
    warnings += [note for note in [few_units_note(tables, start, end)] if note]
    return WordView(
        text,
        change_of(tables, word, *span).drift if span else None,
        [tables.names[era] for era in span],
        change,
        meaning(tables, change),
        [change_of(tables, word, *step) for step in pairwise(range(len(eras)))],
        tables.space.run_count,
        eras,
        warnings,
        masking_note(tables, text),
    )


def _neighbours(tables: Tables, lists: dict[int, np.ndarray], era: int) -> list[Neighbour]:
    own = lists[era]
    earlier, later = max((e for e in lists if e < era), default=era), min((e for e in lists if e > era), default=era)
    before, after = (set(lists[other]["word"].tolist()) for other in (earlier, later))
    if len(lists) == 1:  # with a vector in this era alone, its neighbours are here only
        before = after = set()
    counts = tables.vocabulary.counts[own["word"]][:, era].tolist() if tables.counted else [None] * len(own)
    return [
        Neighbour(tables.vocabulary.words[word], figure(cosine), count, runs, word not in before, word not in after)
        for (word, cosine, runs), count in zip(own.tolist(), counts, strict=True)
    ]


def phrases_of(tables: Tables, word: int, era: int) -> list[Phrase]:
    if not tables.counted or (row := tables.space.rows[word][era]) < 0:
        return []
    words, phrases = tables.vocabulary.words, []
    for code, count in tables.usage(era)["phrases"][row].tolist():
        if count > 1:
            pair = [words[int(tables.vocabulary.era_ids(era)[code // 2])], words[word]]
            phrases.append(Phrase(" ".join(pair[::-1] if code % 2 else pair), count))
    return list(dict.fromkeys(phrases))


def _concentration(tables: Tables, word: int, eras: list[WordInEra]) -> list[str]:
    warnings = []
    for era, own in enumerate(eras):
        if own.lack or not own.count or own.count < _FEWEST_TO_WARN:
            continue
        usage = tables.usage(era)
        unit, uses = usage["top_unit"][tables.space.rows[word][era]].tolist()
        share_of_text = usage["unit_tokens"][unit] / tables.eras[era].tokens
        if uses / own.count >= max(UNIT_SHARE, 1.5 * share_of_text):
            warnings.append(
                f"{public_name(usage.lines('unit_names')[unit])} has {uses / own.count:.0%} of its uses in {own.name}."
            )
        if own.phrases and (share := own.phrases[0].count / own.count) >= PHRASE_SHARE:
            warnings.append(f"“{own.phrases[0].text}” makes up {share:.0%} of its uses in {own.name}.")
    return warnings[::-1]


def _rate_change(start: WordInEra, end: WordInEra) -> list[str]:
    if not start.per_million or not end.per_million:
        return []
    ratio = end.per_million / start.per_million
    if max(ratio, 1 / ratio) < RATE_CHANGE:
        return []
    how = f"rose {ratio:.0f}" if ratio > 1 else f"fell {1 / ratio:.0f}"
    return [f"Its rate {how}-fold from {start.name} to {end.name}, which alone can move a vector."]
