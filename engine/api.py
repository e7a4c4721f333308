"""The two ways into a study from Python."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..cache.errors import UsageError
from .plan.shifts import Shift
from .study import Study

if TYPE_CHECKING:
    from pandas import DataFrame


def build(
    source: "str | Path | DataFrame",
    *,
    name: str | None = None,
    eras: str | Sequence[str] | None = None,
    recipe: str | None = None,
    settings: Mapping[str, Any] | None = None,
    shifts: str | Path | Sequence[Shift] | None = None,
    watch: str | Path | Sequence[str] | None = None,
    variant: str | None = None,
    jobs: int | None = None,
    progress: Callable[[str], object] | None = None,
    **corpus: Any,
) -> Study:
    """Build a study from a corpus, a study file or a DataFrame, or reopen it if nothing has changed.

    Further keywords are corpus options, such as `text_column="speech"`. Pass `progress=print` to follow the build.
    """
    from .build import builder
    from .build.monitor import Monitor
    from .plan.plan import load_plans

    listed = shifts if shifts is None or isinstance(shifts, str | Path) else [shift.as_row() for shift in shifts]
    options = {"name": name, "eras": eras, "recipe": recipe, "shifts": listed, "watch": watch}
    options |= {"settings": dict(settings or {}), "corpus": corpus}
    plans = load_plans(source, options) if isinstance(source, str | Path) else load_plans("dataframe", options, source)
    chosen = [plan for plan in plans if variant in (None, plan.request["variant"])]
    if len(chosen) != 1:
        labels = ", ".join(plan.request["variant"] for plan in plans)
        raise UsageError(f"Choose one of the study file's variants with variant=; it has {labels or 'none'}.")
    monitor = Monitor(lambda status: progress(str(status)), progress) if progress else Monitor()
    return builder.build(chosen[0], monitor, jobs)


def open_study(name: str | Path) -> Study:
    """A built study, by its name, by the path that it was built from, or from a .semdrift file."""
    return Study.open(name)
