"""On the stored study, whose figures are the same on every processor. Accept a change with --snapshot-update."""

import pytest

from corpora import STORED
from semdrift_tui import open_study
from semdrift_tui.tui.explorer.app import Explorer

VIEWS = {
    "rankings": [],
    "search": [*"/gu"],
    "word": ["enter"],
    "signtest": ["4"],
    "passages": ["p"],
    "trajectory": ["t"],
}


@pytest.mark.parametrize("view", VIEWS)
def test_each_view_at_80_by_24(snap_compare, view):
    assert snap_compare(Explorer(open_study(STORED)), press=VIEWS[view], terminal_size=(80, 24))


def test_all_panes_at_once(snap_compare):
    assert snap_compare(Explorer(open_study(STORED)), terminal_size=(160, 40))
