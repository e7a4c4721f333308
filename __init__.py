"""See how words changed meaning across the eras of a corpus. The guide to these names is docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .engine.api import build, open_study
    from .engine.plan.shifts import Shift
    from .engine.study.study import Study
    from .errors import SemdriftError

__all__ = ["SemdriftError", "Shift", "Study", "build", "open_study"]

_HOMES = {"SemdriftError": ".errors", "Shift": ".engine.plan.shifts"}


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that a command pays only for what it needs."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES.get(name, ".engine.api"), __name__), name)
