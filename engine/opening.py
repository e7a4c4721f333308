"""What a SOURCE means to someone who wants to look at it."""

from ..cache.errors import UsageError
from ..cache.manifests import is_study, study_names
from ..cache.paths import typed_path
from .plan.plan import DEMO, Plan, Table, load_plans
from .study import Study


def first_move(source: str | None, options: Table) -> Study | list[Plan] | None:
    """A study to open, plans to build first, or None to choose among the studies."""
    if source is None:
        if options:
            raise UsageError("Corpus options need a corpus; give its path first.")
        return None if study_names() else load_plans(DEMO)
    path = typed_path(source)
    if path.is_file() and path.suffix == ".semdrift":
        return Study.open(path)
    if is_study(source) and not options and not path.exists():
        study = Study.named(source)
        return load_plans(source) if study.is_stale() else study
    return load_plans(source, options)
