"""What a build would read, and what it would skip."""

import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ...cache.stages import Stage
from ...errors import writing
from ..corpus.documents import Skipped
from ..plan.plan import Plan
from ..progress import Monitor
from ..stages.tokens import UNDATED, EraText
from .texts import prepare


@dataclass(frozen=True)
class EraContents:
    name: str
    documents: int | None
    units: int | None
    tokens: int | None
    vocabulary: int  # words that would get a vector
    years: list[int] | None  # first and last
    words: dict[str, int | None]


@dataclass(frozen=True)
class Inspection:
    eras: list[EraContents]
    skipped: list[Skipped]
    masked: dict[str, int]
    tags: dict[str, int]  # frequent bracketed notes that would be read as words
    notes: list[str]


def inspect(plan: Plan, top: int, monitor: Monitor) -> Inspection:
    """With the `top` most frequent words of each era and masked forms, or all if that is 0."""
    with writing(Path(tempfile.gettempdir())), tempfile.TemporaryDirectory(prefix="semdrift-") as folder:
        prepared = prepare(plan, Path(folder), monitor, None)
        masked, tags = Counter[str](), Counter[str]()
        for stage in prepared.stages:
            masked.update(EraText(stage).masked)
            tags.update(stage.info.get("tags", {}))
        eras = [_contents(*era, plan, top) for era in zip(prepared.keys, prepared.stages, strict=True)]
    frequent = {tag: count for tag, count in tags.most_common(10) if count > 2}
    return Inspection(eras, prepared.skipped, dict(masked.most_common(top or None)), frequent, prepared.notes)


def _contents(name: str, stage: Stage, plan: Plan, top: int) -> EraContents:
    text, info = EraText(stage), stage.info
    words = text.words.first(top or None)
    if info["tokens"] is None:
        return EraContents(name, None, None, None, len(text.counts), None, dict.fromkeys(words))
    years = text.years[text.years != UNDATED]
    return EraContents(
        name,
        info["documents"],
        info["units"],
        info["tokens"],
        text.frequent(plan.recipe.min_count),
        years[[0, -1]].tolist() if len(years) else None,
        dict(zip(words, text.counts.tolist(), strict=False)),
    )
