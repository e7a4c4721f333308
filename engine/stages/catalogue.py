"""Every stored table. The build, the shared file and the cache's upkeep all go by this list."""

from .dealt import Dealt
from .documents import Documents
from .encoded import Encoded
from .habits import Habits
from .imported import Imported
from .index import Index
from .neighbours import Neighbours
from .pair import Pair
from .pooled import Pooled
from .second_order import SecondOrder
from .shelf import Table
from .space import Control, Space
from .text import Text
from .timeline import Timeline
from .usage import Usage
from .use_model import UseModel
from .vectors import Vectors
from .vocabulary import Vocabulary

TABLES: list[type[Table]] = [
    Text,
    Imported,
    Vocabulary,
    Index,
    Documents,
    Dealt,
    Vectors,
    Pooled,
    Space,
    UseModel,
    Control,
    Neighbours,
    Usage,
    Habits,
    Pair,
    SecondOrder,
    Timeline,
    Encoded,
]
