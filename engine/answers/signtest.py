"""Each predicted shift's Δ, and the sign test over them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...errors import SemdriftError
from ..corpus.tokens.spelling import Speller
from ..measures.change import spread
from ..measures.direction import pull, sign_test
from ..plan.shifts import Shift
from ..stages.shelf import Tables
from ..wording import plural
from .change import lack_in
from .plain import Row, columns_of, data_frame, figure, plain
from .search import lookup

if TYPE_CHECKING:
    from pandas import DataFrame

PEERS = 200  # words of like frequency that a Δ is placed among

_ADDED_COLUMNS = ["outcome", "missing_anchors"]


@dataclass(frozen=True)
class Anchor:
    word: str
    sense: str  # old or new
    missing_in: list[str]
    used: bool
    part: float | None = None  # Δ less Δ without this anchor; None if its sense has no other


@dataclass(frozen=True)
class ShiftResult:
    word: str
    old_sense: str
    new_sense: str
    start: str
    end: str
    role: str
    status: str  # declared, added, edited or exploratory
    anchors: list[Anchor]
    published_delta: float | None
    form: str  # the target as the study spells it, if it has it
    _shift: Shift
    delta: float | None = None
    delta_spread: float | None = None
    run_deltas: tuple[float | None, ...] = ()
    runs_agree: int | None = None
    hit: bool | None = None
    percentile: float | None = None  # of like words with a lower Δ on the same anchors
    turns_on: tuple[str, ...] = ()  # anchors that the sign depends on, each by itself
    reason: str = ""  # why it cannot be tested

    @property
    def shift(self) -> Shift:
        return self._shift

    @property
    def is_counted(self) -> bool:
        return self.delta is not None and not self.role

    @property
    def outcome(self) -> str:
        return "untestable" if self.delta is None else self.role or ("hit" if self.hit else "miss")


@dataclass(frozen=True)
class SignTest:
    hits: int
    tested: int
    p: float | None
    runs: int
    hits_range: list[int] | None  # the fewest and the most in any one run
    label: str  # whether the predictions came before the first look
    shifts: list[ShiftResult]

    @property
    def summary(self) -> str:
        if self.p is None or not self.hits_range:
            return "No shift can be tested." if self.shifts else "This study has no shifts."
        fewest, most = self.hits_range
        runs = "" if self.runs < 2 else f"; {most} in every run" if fewest == most else f"; {fewest}–{most} by run"
        return f"{plural(self.hits, 'hit')} of {self.tested}, p = {self.p:.2g} ({self.label}){runs}"

    def rows(self) -> list[Row]:
        rows = []
        for result in self.shifts:
            row = plain(result) | {"turns_on": " ".join(result.turns_on), "outcome": result.outcome}
            row["missing_anchors"] = " ".join(anchor.word for anchor in result.anchors if anchor.missing_in)
            rows.append({key: value for key, value in row.items() if not isinstance(value, list)})
        return rows

    @property
    def table(self) -> "DataFrame":
        return data_frame(self.rows(), columns_of(ShiftResult, without=["anchors", "run_deltas"]) + _ADDED_COLUMNS)


class _Side(NamedTuple):
    """A shift as one era sees it."""

    era: int
    target: int
    old: dict[str, np.ndarray]  # each anchor's vectors, [run, dimension]
    new: dict[str, np.ndarray]

    def pull(self, words: np.ndarray, without: str = "") -> np.ndarray | None:
        senses = [[vectors for word, vectors in own.items() if word != without] for own in (self.old, self.new)]
        return pull(words, *map(np.array, senses)) if all(senses) else None


class _Prediction(NamedTuple):
    """All of a shift that bears on its result, with its words as the study spells them."""

    targets: frozenset[str]
    old: frozenset[str]
    new: frozenset[str]
    eras: tuple[object, object]
    role: str


def run_sign_test(tables: Tables, shifts: Sequence[Shift], declared: Sequence[Shift]) -> SignTest:
    made = {_prediction(tables, shift): shift for shift in declared}
    asked = {_prediction(tables, shift) for shift in shifts}
    dropped = {_spelled(tables, shift.word): shift for prediction, shift in made.items() if prediction not in asked}

    def status(shift: Shift) -> str:
        if shift.role == "exploratory":
            return "exploratory"
        if _prediction(tables, shift) in made:
            return "declared"
        return "edited" if _spelled(tables, shift.word) in dropped else "added"

    results = _each_once(tables, [measure_shift(tables, shift, status(shift)) for shift in shifts])
    tested = [result for result in results if result.is_counted]
    hits = sum(bool(result.hit) for result in tested)
    by_run = (np.array([result.run_deltas for result in tested]) > 0).sum(axis=0)
    edited = [_spelled(tables, result.word) for result in results if result.status == "edited"]
    late = {
        "added": sum(result.status == "added" and not result.role for result in results),
        "edited": len(edited),
        "removed": sum(
            not shift.role and prediction not in asked and _spelled(tables, shift.word) not in edited
            for prediction, shift in made.items()
        ),
    }
    label = ", ".join(f"{count} {what}" for what, count in late.items() if count)
    return SignTest(
        hits,
        len(tested),
        sign_test(hits, len(tested)),
        tables.space.run_count,
        [int(by_run.min()), int(by_run.max())] if tested else None,
        f"{label} after the first build" if label else "all declared at the first build",
        results,
    )


def _each_once(tables: Tables, results: list[ShiftResult]) -> list[ShiftResult]:
    """A prediction counts once, however it is spelled, and whatever words it lists that play no part."""
    distinct: dict[_Prediction, ShiftResult] = {}
    for result in results:
        shift = result.shift
        if result.delta is not None:
            old, new = ([a.word for a in result.anchors if a.used and a.sense == sense] for sense in ("old", "new"))
            targets = [tables.vocabulary.words[_target(tables, shift, era)[1]] for era in shift.eras(tables.names)]
            shift = replace(shift, old_anchors=old, new_anchors=new, target_forms=targets)
        first = distinct.setdefault(prediction := _prediction(tables, shift), result)
        if result.status == "declared" and first.status != "declared":
            distinct[prediction] = result
    return list(distinct.values())


def _spelled(tables: Tables, word: str) -> str:
    found = lookup(tables, word)
    return Speller(tables.recipe)(word) if found is None else tables.vocabulary.words[found]


def _prediction(tables: Tables, shift: Shift) -> _Prediction:
    lists = (shift.target_forms or [shift.word], shift.old_anchors, shift.new_anchors)
    targets, old, new = (frozenset(_spelled(tables, word) for word in words) for words in lists)
    try:
        start, end = shift.eras(tables.names)
    except SemdriftError:  # declared when the study had other eras
        return _Prediction(targets, old, new, (shift.start_era, shift.end_era), shift.role)
    if start > end:  # told backwards, it is the same prediction
        return _Prediction(targets, new, old, (end, start), shift.role)
    return _Prediction(targets, old, new, (start, end), shift.role)


def measure_shift(tables: Tables, shift: Shift, status: str) -> ShiftResult:
    eras = shift.eras(tables.names)
    sides = [_side(tables, shift, era, eras) for era in eras]
    anchors = [
        Anchor(
            word,
            sense,
            [tables.names[era] for era in eras if _vector_id(tables, word, [era]) is None],
            any(not isinstance(side, str) and word in getattr(side, sense) for side in sides),
        )
        for sense, words in (("old", shift.old_anchors), ("new", shift.new_anchors))
        for word in words
    ]
    names = tables.names[eras[0]], tables.names[eras[1]]
    forms = (lookup(tables, form) for form in (shift.word, *shift.target_forms))
    form = next((tables.vocabulary.words[found] for found in forms if found is not None), "")
    published = float(shift.published_delta) if shift.published_delta else None
    result = ShiftResult(
        shift.word, shift.old_sense, shift.new_sense, *names, shift.role, status, anchors, published, form, shift
    )
    first, last = sides
    if isinstance(first, str) or isinstance(last, str):
        return replace(result, reason=first if isinstance(first, str) else str(last))

    def deltas(before: np.ndarray, after: np.ndarray, without: str = "") -> np.ndarray | None:
        early, late = first.pull(before, without), last.pull(after, without)
        return None if early is None or late is None else late - early

    peers = _peers(tables, first, last)
    before, after = (tables.space.vectors(side.era, np.r_[side.target, peers]) for side in (first, last))
    everyone = deltas(before, after)
    assert everyone is not None
    per_run, delta = everyone[0], float(everyone[0].mean())
    without = {anchor.word: deltas(before[:1], after[:1], anchor.word) for anchor in anchors if anchor.used}
    rest = {word: None if found is None else float(found.mean()) for word, found in without.items()}
    parts = {word: figure(delta - other) for word, other in rest.items() if other is not None}
    return replace(
        result,
        anchors=[replace(anchor, part=parts.get(anchor.word)) for anchor in anchors],
        delta=figure(delta),
        delta_spread=figure(spread(per_run)),
        run_deltas=tuple(map(figure, per_run)),
        runs_agree=int(np.sum((per_run > 0) == (delta > 0))),
        hit=delta > 0,
        percentile=figure(100 * np.mean(everyone[1:].mean(axis=1) < delta)) if len(peers) else None,
        turns_on=tuple(word for word, other in rest.items() if other is None or (other > 0) != (delta > 0)),
    )


def pulls(tables: Tables, shift: Shift) -> dict[str, float | None]:
    """The pull in every era, with the anchors that Δ uses, as far as each era has them."""
    found: dict[str, float | None] = {}
    for era, name in enumerate(tables.names):
        side = _side(tables, shift, era, shift.eras(tables.names))
        per_run = None if isinstance(side, str) else side.pull(tables.space.vectors(era, [side.target]))
        found[name] = None if per_run is None else figure(per_run.mean())
    return found


def _vector_id(tables: Tables, word: str, eras: Sequence[int]) -> int | None:
    found = lookup(tables, word)
    return found if found is not None and tables.space.rows[found][list(eras)].min() >= 0 else None


def _target(tables: Tables, shift: Shift, era: int) -> tuple[int, int]:
    """The count and the id of the form that the era uses most."""
    forms = [found for form in shift.target_forms or [shift.word] if (found := lookup(tables, form)) is not None]
    return max(((int(tables.vocabulary.counts[form][era]), form) for form in forms), default=(0, 0))


def _side(tables: Tables, shift: Shift, era: int, pair: tuple[int, int]) -> _Side | str:
    """Or why there is none."""
    count, target = _target(tables, shift, era)
    if lack := lack_in(tables, count):
        return (
            f"{shift.word} is {lack} in {tables.names[era]}" if count else f"{shift.word} is not in {tables.names[era]}"
        )
    needed = [era, *pair] if tables.recipe.anchors == "shared" else [era]
    senses = []
    for sense, words in (("old", shift.old_anchors), ("new", shift.new_anchors)):
        ids = {found: word for word in words if (found := _vector_id(tables, word, needed)) is not None}
        if not ids:
            return f"no anchor of the {sense} sense in {'both eras' if len(needed) > 1 else tables.names[era]}"
        senses.append(dict(zip(ids.values(), tables.space.vectors(era, list(ids)), strict=True)))
    return _Side(era, target, *senses)


def _peers(tables: Tables, first: _Side, last: _Side) -> np.ndarray:
    """The words nearest to the target in log count, in both eras, leaving out the shift's own."""
    counts = tables.space.counts[:]
    words = tables.space.ids(first.era)
    before, after = counts[words, first.era], counts[words, last.era]
    usable = tables.vocabulary.lexical[words] & (after > 0)
    own = [first.target, last.target, *(lookup(tables, word) for word in {*first.old, *first.new})]
    usable[[row for row in tables.space.rows[own][:, first.era] if row >= 0]] = False
    distance = np.log(before[usable] / counts[first.target, first.era]) ** 2
    distance += np.log(after[usable] / counts[last.target, last.era]) ** 2
    return words[usable][np.argpartition(distance, min(PEERS, len(distance)) - 1)[:PEERS]]
