"""The sign test."""

from ...engine.answers.signtest import ShiftResult, SignTest
from ...engine.wording import shown
from ..formats import Grid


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
    header = ["word", "Δ", "±", "result", "runs", "percentile", "published", "senses", "eras", "remarks"]
    has_own_eras = any(own.shift.start_era or own.shift.end_era for own in test.shifts)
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
            f"{shift.start} → {shift.end}" if has_own_eras else "",
            remarks(shift),
        ]
        for shift in test.shifts
    ]
    return Grid(header, rows).without_blank_columns()


def anchors_grid(test: SignTest) -> Grid:
    """The predictions as they were made."""

    def anchors(shift: ShiftResult, sense: str) -> str:
        own = (anchor for anchor in shift.anchors if anchor.sense == sense)
        return ", ".join(anchor.word if anchor.used or shift.delta is None else f"({anchor.word})" for anchor in own)

    rows = [
        [
            own.word,
            " ".join(own.shift.target_forms),
            own.start,
            own.end,
            anchors(own, "old"),
            anchors(own, "new"),
            own.status,
        ]
        for own in test.shifts
    ]
    return Grid(["word", "forms", "from", "to", "old anchors", "new anchors", "status"], rows).without_blank_columns()
