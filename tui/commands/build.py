from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import Any

import click

from ...cache.errors import SemdriftError
from .building import corpus_options, jobs_option, monitored, plan_options
from .output import complete_study


@click.command("build")
@click.argument("source", shell_complete=complete_study)
@corpus_options
@jobs_option
@click.option("--scheduler", metavar="ADDRESS", help="Train on this Dask cluster, which must share the cache folder.")
def command(source: str, jobs: int | None, scheduler: str | None, **options: Any) -> None:
    """Build a study, or each variant of a study file, and print its name.

    Only what changed is redone, and a stopped build resumes from its finished jobs.

    \b
    Examples:
      semdrift-tui build speeches/ --eras 1950-1979,1980-1999,2000-2026 --recipe speeches
      semdrift-tui build study.toml --set model=fasttext --name subwords
    """
    with monitored() as monitor:
        from ...engine.build.builder import build
        from ...engine.plan.plan import load_plans

        plans = load_plans(source, plan_options(**options))
        with _cluster(scheduler) as cluster:
            for plan in plans:
                study = build(plan, monitor, jobs, cluster)
                monitor.note(
                    f"Ready: {len(study.eras)} eras from {study.eras[0]} to {study.eras[-1]}, aligned on "
                    f"{study.tables.space.landmarks:,} landmarks. Explore it with `semdrift-tui {study.name}`."
                )
                click.echo(study.name)


@contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    if not address:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise SemdriftError("--scheduler needs Dask; install it with `pip install distributed`.") from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise SemdriftError(f"No Dask scheduler answers at {address}; check the address that it printed.") from error
    with client:
        yield client.get_executor(pure=False)
