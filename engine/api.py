"""The two ways into a study from Python."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import UsageError
from .plan.resolver import resolve_plans
from .plan.shifts import Shift
from .progress import Monitor
from .study.opening import opened
from .study.study import Study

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
    force: bool = False,
    progress: Callable[[str], object] | None = None,
    **corpus: Any,
) -> Study:
    """Build a study from a corpus, a study file or a DataFrame, or reopen it if nothing has changed.

    Further keywords are corpus options, such as `text_column="speech"`. Pass `progress=print` to follow the build.
    """
    from .pipeline.build import build as build_plan  # the readers' libraries are slow to import

    options = {"name": name, "eras": eras, "recipe": recipe, "shifts": shifts, "watch": watch}
    plans = resolve_plans(source, options | {"settings": settings, "corpus": corpus})
    variants = {plan.request.variant if plan.request else "": plan for plan in plans}
    chosen = [plan for label, plan in variants.items() if variant in (None, label)]
    if len(chosen) != 1:
        labels = ", ".join(variants) or "none"
        raise UsageError(f"Choose one of the study file's variants with variant=; it has {labels}.")
    monitor = Monitor(lambda status: progress(str(status)), progress) if progress else Monitor()
    return build_plan(chosen[0], monitor, jobs, force=force)


def open_study(name: str | Path) -> Study:
    """A built study, by its name, by the path that it was built from, or from a .semdrift file.

    It warns if the study's sources have changed or gone since it was built.
    """
    study = opened(name)
    if study.notice:
        warnings.warn(study.notice, stacklevel=2)
    return study
