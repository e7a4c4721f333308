"""How one word changed between two eras."""

from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

from ..measures.change import drift, spread
from ..measures.noise import VERDICTS
from ..stages.pair import deciding_eras, is_frequent_enough
from ..stages.shelf import Shelf
from ..stages.space import Space
from ..stages.vocabulary import Vocabulary
from ..wording import chance, plural
from .figures import figures_of, is_ranked
from .plain import SPREAD_OUT, columns_of, figure
from .scores import SCORES

FEW_UNITS = 5


@dataclass(frozen=True)
class Change:
    """A word that is not ranked has a `reason`, no verdict, and at most its drift."""

    word: str
    start: str
    end: str
    count_from: int | None = None
    count_to: int | None = None
    drift: float | None = None
    drift_spread: float | None = None
    second_order: float | None = None
    second_order_spread: float | None = None
    noise_floor: float | None = None
    noise_band: float | None = None
    excess: float | None = None
    p: float | None = None
    q: float | None = None
    verdict: str | None = None
    reason: str = ""
    other_scores: dict[str, float | None] = field(default_factory=dict, metadata=SPREAD_OUT)


_FIELDS = [declared.name for declared in fields(Change)]


def change_columns() -> list[str]:
    return [*columns_of(Change), *(name for name in SCORES if name not in _FIELDS)]


def change_of(shelf: Shelf, word: int, start: int, end: int) -> Change:
    """Never waits: for a pair whose table is not computed yet, it gives the drift alone."""
    vocabulary = shelf.get(Vocabulary)
    counts = vocabulary.counts[word].tolist() if shelf.has_counts else [None] * len(shelf.eras)
    known = partial(Change, vocabulary.words[word], shelf.names[start], shelf.names[end], counts[start], counts[end])
    figures = figures_of(shelf, start, end) if is_ranked(shelf, start, end) else None
    if figures and (row := figures.row_of(word)) is not None:
        measured: dict[str, Any] = {name: figure(column[row]) for name, column in figures.columns.items()}
        others = {name: measured.pop(name) for name in SCORES if name not in _FIELDS}
        return known(**measured, verdict=VERDICTS[figures.verdicts[row]], other_scores=others)
    for era in (start, end):
        if lack := lack_in(shelf, word, era, shelf.names[era]):
            return known(reason=lack)
    per_run = drift(*(shelf.get(Space).vectors(era, [word])[0] for era in (start, end)))
    reason = _unranked(shelf, word, start, end)
    return known(drift=figure(per_run.mean()), drift_spread=figure(spread(per_run)), reason=reason)


def lack_in(shelf: Shelf, word: int, era: int, era_name: str = "") -> str:
    """Why the word has no vector in the era, or nothing if it has one."""
    if shelf.get(Space).rows[word][era] >= 0:
        return ""
    if count := int(shelf.get(Vocabulary).counts[word][era]) if shelf.has_counts else 0:
        where = f" in {era_name}" if era_name else ""
        return f"too rare ({plural(count, 'use')}, needs {shelf.recipe.min_count}){where}"
    return f"not in {era_name or 'this era'}"


def _unranked(shelf: Shelf, word: int, start: int, end: int) -> str:
    vocabulary = shelf.get(Vocabulary)
    counts = vocabulary.counts[word]
    if not vocabulary.lexical[word]:
        return "numbers and masks are not ranked"
    if is_frequent_enough(shelf, counts[None], start, end)[0]:
        return "these two eras have not been ranked yet"
    era = min(deciding_eras(shelf, start, end), key=lambda era: counts[era])
    return f"too rare to rank ({plural(counts[era], 'use')} in {shelf.names[era]}, needs {shelf.recipe.rank_min_count})"


def meaning(shelf: Shelf, change: Change) -> str:
    """The verdict in a plain sentence."""
    q = f"(q {chance(change.q)})"
    match change.verdict:
        case "moved":
            return f"Moved: it drifted beyond the noise band, and its contexts differ {q}."
        case "slight":
            return f"Slight: its contexts differ {q}, but its drift is within the noise band."
        case "noise":
            return f"Noise: no evidence of change {q}, which is not proof that it is stable."
        case "untested":
            figures = figures_of(shelf, shelf.names.index(change.start), shelf.names.index(change.end))
            return f"Untested: {figures.untested}."
    return f"No verdict: {change.reason}."


def few_units_note(shelf: Shelf, start: int, end: int) -> str:
    few = [era for era in (shelf.eras[start], shelf.eras[end]) if era.units and era.units < FEW_UNITS]
    if not few:
        return ""
    sizes = " and ".join(f"{era.name} has {era.units}" for era in few)
    return f"Few authors or works ({sizes}): a difference may belong to them and not to their period."
