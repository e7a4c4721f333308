"""A file per pane. To add one, subclass `Pane`, give it a `SPEC`, and list it here."""

from .pane import Pane
from .passages import PassagesPane
from .rankings import RankingsPane
from .search import SearchPane
from .senses import SensesPane
from .shift import ShiftPane
from .signtest import SignTestPane
from .tagging import TaggingPane
from .trajectory import TrajectoryPane
from .word import WordPane

PANES: list[type[Pane]] = [  # in the order of their tabs
    SearchPane,
    WordPane,
    RankingsPane,
    SignTestPane,
    ShiftPane,
    PassagesPane,
    TrajectoryPane,
    SensesPane,
    TaggingPane,
]
FIRST_PANE = RankingsPane
