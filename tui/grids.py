"""Each result's table, for the commands, the explorer's pages and the report."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import TYPE_CHECKING

from ..engine.answers.change import Change
from ..engine.answers.dating import When
from ..engine.answers.plain import plain
from ..engine.answers.quoting import Passage
from ..engine.answers.ranking import Ranking
from ..engine.answers.senses import Sense, Senses
from ..engine.answers.signtest import ShiftResult, SignTest
from ..engine.answers.terms import Terms
from ..engine.answers.timeline import Turns, WordTurn
from ..engine.answers.word import Neighbour
from ..engine.wording import chance, shown
from .formats import Grid
from .text import head, strip_of, tail

if TYPE_CHECKING:
    from ..engine.pipeline.inspect import Inspection
    from ..engine.study.comparison import Comparison


ORDER_NAMES = {
    "spread": "each sense in turn",
    "typical": "most typical first",
    "date": "by date",
    "random": "in random order",
    "left": "by the words on the left",
    "right": "by the words on the right",
}


def mark(neighbour: Neighbour) -> str:
    if neighbour.arrived:
        return "±" if neighbour.leaves else "+"
    return "-" if neighbour.leaves else "="


def with_spread(value: float | None, spread: float | None, form: str = ".3f") -> str:
    return shown(value, form) + ("" if spread is None else f" ±{spread:{form.lstrip('+')}}")


def changes_grid(changes: Iterable[Change], terms: Terms, stories: Iterable[str] = ()) -> Grid:
    header = ["word", "drift", "±", "band", "excess", "q", "uses from", "uses to", "verdict", "flags", "neighbours"]
    rows = [
        [
            change.word,
            *map(shown, (change.drift, change.drift_spread, change.band)),
            shown(change.excess, "+.3f"),
            chance(change.q),
            *(shown(count, ",") for count in (change.count_from, change.count_to)),
            terms.verdict(change.verdict) if change.verdict else change.reason,
            ", ".join(change.flags),
            story or "",
        ]
        for change, story in zip_longest(changes, stories)
    ]
    return Grid(header, rows).without_blank_columns()


def ranking_grid(ranking: Ranking, top: int) -> Grid:
    """With a column for the score that it is ordered by."""
    changes, by = list(ranking.top(top)), ranking.options.by
    grid = changes_grid(changes, ranking.terms, map(ranking.story, range(len(changes))))
    if by in grid.header or by == "excess" or not changes:
        return grid
    scores = [shown(plain(change)[by]) for change in changes]
    rows = [[row[0], score, *row[1:]] for row, score in zip(grid.rows, scores, strict=True)]
    return Grid([grid.header[0], by.replace("_", "-"), *grid.header[1:]], rows)


def shift_senses(shift: ShiftResult) -> str:
    anchors = shift.shift
    return f"{shift.old_sense or ' '.join(anchors.old_anchors)} → {shift.new_sense or ' '.join(anchors.new_anchors)}"


def remarks(shift: ShiftResult) -> str:
    missing = " ".join(anchor.word for anchor in shift.anchors if anchor.missing_in)
    notes = [
        shift.reason,
        shift.status if shift.status in ("added", "edited") else "",
        f"sign turns on {' or '.join(shift.turns_on)}" if shift.turns_on else "",
        "not firm" if shift.hit and shift.delta_spread is not None and not shift.is_firm else "",
        f"missing: {missing}" if missing else "",
    ]
    return "; ".join(filter(None, notes))


def shifts_grid(test: SignTest) -> Grid:
    header = ["word", "Δ", "±", "result", "runs", "percentile", "published", "senses", "remarks"]
    rows = [
        [
            shift.word,
            shown(shift.delta, "+.3f"),
            shown(shift.delta_spread),
            shift.outcome,
            f"{shift.runs_agree}/{test.runs}" if shift.runs_agree is not None and test.runs > 1 else "",
            shown(shift.percentile, ".0f"),
            shown(shift.published_delta, "+.3f"),
            shift_senses(shift),
            remarks(shift),
        ]
        for shift in test.shifts
    ]
    return Grid(header, rows).without_blank_columns()


def quoted(passage: Passage, reach: int = 110) -> str:
    left, right = tail(passage.left, reach), head(passage.right, reach)
    left, right = left if left == passage.left else f"…{left}", right if right == passage.right else f"{right}…"
    return f"{left}«{passage.keyword}»{right} ({passage.citation})"


def interval(when: When | None) -> str:
    return "–".join(dict.fromkeys(when.bounds)) if when else ""


def turn_line(found: Senses) -> str:
    uses = f"{found.uses:,} uses" + (f", of which {found.read:,} were read" if found.read < found.uses else "")
    if not (found.turn and found.turn.is_clear):
        return f"{uses}."
    when = found.turn.when
    within = f", within {interval(when)}" if interval(when) != when.best else ""
    return f"{uses}. The word's turn: {when.best}{within} (p {chance(found.turn.p)})."


def sense_strip(sense: Sense, width: int) -> str:
    return strip_of([point.share for point in sense.over_years] or list(sense.shares.values()), width)


def senses_grid(found: Senses) -> Grid:
    def share(sense: Sense, era: str) -> str:
        low, high = sense.intervals[era]
        return "–" if low is None or high is None else f"{sense.shares[era]:.0%} ({100 * low:.0f}–{100 * high:.0f})"

    eras = list(found.senses[0].shares)
    rows = [
        [
            f"{sense.id}. {sense.label}{'' if sense.name else ' (proposed)'}",
            f"{sense.uses:,}",
            f"{sense.trend} {interval(sense.when)}".strip(),
            *(share(sense, era) for era in eras),
        ]
        for sense in found.senses
    ]
    return Grid(["sense", "uses", "trend", *eras], rows)


def turn_story(turn: WordTurn) -> str:
    return f"{turn.senses_from or '…'} → {turn.senses_to or '…'}" if turn.senses_from or turn.senses_to else ""


def turns_grid(turns: Iterable[WordTurn]) -> Grid:
    rows = [
        [
            turn.word,
            turn.when.best if turn.when else "–",
            interval(turn.when),
            shown(turn.score),
            chance(turn.q),
            f"{turn.uses:,}",
            ", ".join(turn.flags),
            turn_story(turn),
        ]
        for turn in turns
    ]
    return Grid(
        ["word", "turn", "within", "score", "q", "uses", "flags", "from what to what"], rows
    ).without_blank_columns()


def turns_strip(turns: Turns, width: int) -> str:
    """When the clear turns fall."""
    times, counts = list(turns.by_time), list(turns.by_time.values())
    width = min(max(1, width - len(times[0]) - len(times[-1]) - 2), 8 * len(counts))
    step = max(1, len(counts) // width)
    highest = max(sum(counts[at : at + step]) / step for at in range(len(counts)))
    return f"{times[0]} {strip_of(counts, width, highest or 1)} {times[-1]}"


def comparison_lines(comparison: "Comparison") -> list[str]:
    header = ["study", *comparison.differences, "hits", "p", "common", "p", "measures", "alike"]
    rows = [
        [
            variant.name,
            *("–" if value is None else str(value)[:30] for value in variant.settings.values()),
            f"{variant.hits}/{variant.tested}" if variant.tested else "",
            chance(variant.p),
            f"{variant.common_hits}/{variant.common_tested}" if variant.common_tested else "",
            chance(variant.common_p),
            shown(variant.measures_agree, ".2f"),
            shown(variant.spelled_alike, ".0%"),
        ]
        for variant in comparison.studies
    ]
    pairs = [
        [pair.first, pair.second, f"{pair.shared_words:,}", shown(pair.spearman, ".2f"), shown(pair.top_shared, ".0%")]
        for pair in comparison.rankings
    ]
    return [
        comparison.note,
        "",
        *Grid(header, rows).without_blank_columns().lines(),
        "",
        "common: on the shifts that every study can test.",
        "measures: Spearman's correlation of drift with second-order change.",
        "alike: the share of neighbours that are merely spelled like the word.",
        "",
        *Grid(["ranking", "against", "words", "Spearman", "top 100 shared"], pairs).lines(),
    ]


def eras_grid(inspection: "Inspection") -> Grid:
    rows = [
        [
            era.name,
            *(shown(size, ",") for size in (era.documents, era.units, era.tokens, era.vocabulary)),
            " to ".join(map(str, era.years or [])),
        ]
        for era in inspection.eras
    ]
    return Grid(["era", "documents", "units", "tokens", "vocabulary", "years"], rows).without_blank_columns()
