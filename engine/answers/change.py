"""How one word changed between two eras."""

from dataclasses import dataclass

import numpy as np

from ..measures.change import drift, spread
from ..measures.noise import VERDICTS
from ..stages.shelf import FIGURES, Tables
from ..wording import chance, plural
from .plain import figure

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


def change_of(tables: Tables, word: int, start: int, end: int) -> Change:
    """Never waits: for a pair whose table is not computed yet, it gives the drift alone."""
    counts = tables.vocabulary.counts[word].tolist()
    known = (tables.vocabulary.words[word], tables.names[start], tables.names[end])
    known += (counts[start], counts[end]) if tables.counted else (None, None)
    if tables.has_pair(start, end):
        pair = tables.pair(start, end)
        words = pair["words"][:]
        if (row := int(np.searchsorted(words, np.int32(word)))) < len(words) and words[row] == word:
            *measured, verdict = pair["table"][row].tolist()
            figures = dict(zip(FIGURES, measured, strict=True))
            figures["excess"] = figures["drift"] - figures["noise_floor"]
            rounded = {name: figure(value) for name, value in figures.items()}
            return Change(*known, **rounded, verdict=VERDICTS[verdict], reason="")
    for era in (start, end):
        if lack := lack_in(tables, counts[era]):
            return Change(
                *known, reason=f"{lack} in {tables.names[era]}" if counts[era] else f"not in {tables.names[era]}"
            )
    per_run = drift(*(tables.space.vectors(era, [word])[0] for era in (start, end)))
    return Change(*known, figure(per_run.mean()), figure(spread(per_run)), reason=_unranked(tables, word, start, end))


def lack_in(tables: Tables, count: int) -> str:
    """Why a word with this count has no vector in an era, or nothing if it has one."""
    if count >= tables.recipe.min_count:
        return ""
    return f"too rare ({plural(count, 'use')}, needs {tables.recipe.min_count})" if count else "not in this era"


def _unranked(tables: Tables, word: int, start: int, end: int) -> str:
    counts, recipe = tables.vocabulary.counts[word], tables.recipe
    if not tables.vocabulary.lexical[word]:
        return "numbers and masks are not ranked"
    era = min((start, end) if recipe.rank_eras == "both" else range(len(counts)), key=lambda era: counts[era])
    if counts[era] < recipe.rank_min_count:
        return f"too rare to rank ({plural(counts[era], 'use')} in {tables.names[era]}, needs {recipe.rank_min_count})"
    return "these two eras have not been ranked yet"


def meaning(tables: Tables, change: Change) -> str:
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
            pair = tables.pair(tables.names.index(change.start), tables.names.index(change.end))
            return f"Untested: {pair.info['untested']}."
    return f"No verdict: {change.reason}."


def few_units_note(tables: Tables, start: int, end: int) -> str:
    few = [era for era in (tables.eras[start], tables.eras[end]) if era.units and era.units < FEW_UNITS]
    if not few:
        return ""
    sizes = " and ".join(f"{era.name} has {era.units}" for era in few)
    return f"Few authors or works ({sizes}): a difference may belong to them and not to their period."
