from pathlib import Path

import click

from ...cache import housekeeping
from ...cache.errors import SemdriftError
from ...cache.manifests import read_manifest, study_names
from ...cache.paths import cache_folder
from ...engine.results.plain import Row, shown, size_text
from ..formats import Grid
from .output import emit, format_option, say, study_argument


@click.group("cache", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List, show, remove and import studies, and free space.

    \b
    Examples:
      semdrift-tui cache list
      semdrift-tui cache remove demo
    """
    if not context.invoked_subcommand:
        context.invoke(list_studies)


def _summary(name: str) -> Row:
    try:
        manifest = read_manifest(name)
    except SemdriftError as error:
        return {"name": name, "eras": None, "tokens": None, "bytes": None, "source": None, "problem": str(error)}
    return {
        "name": name,
        "eras": len(manifest["eras"]),
        "tokens": sum(era["tokens"] or 0 for era in manifest["eras"]) or None,
        "bytes": housekeeping.size_of(housekeeping.stage_folders(manifest)),
        "source": manifest["origin"] if manifest["request"] else "imported",
        "problem": None,
    }


@command.command("list")
@format_option
def list_studies(form: str) -> None:
    """List the studies and their sizes. Variants share stages, so the sizes can overlap."""
    rows = [_summary(name) for name in study_names()]
    total = housekeeping.size_of(housekeeping.stage_folders())
    unused = None if any(row["problem"] for row in rows) else housekeeping.size_of(housekeeping.unused_stages())
    cells = [
        [
            r["name"],
            shown(r["eras"], "d"),
            shown(r["tokens"], ","),
            size_text(r["bytes"] or 0),
            r["problem"] or r["source"],
        ]
        for r in rows
    ]
    lines = Grid(["study", "eras", "tokens", "size", "source"], cells).lines() if rows else ["There are no studies."]
    spare = f"; `semdrift-tui cache clean` frees {size_text(unused)}" if unused else ""
    emit(
        form,
        lambda: {"folder": str(cache_folder()), "bytes": total, "unused_bytes": unused, "studies": rows},
        lambda: rows,
        lambda: [*lines, "", f"{cache_folder()} holds {size_text(total)}{spare}."],
    )


@command.command()
@study_argument
@format_option
def show(name: str, form: str) -> None:
    """Show a study's model card; as JSON, its whole manifest."""
    from ...engine.study import Study

    study = Study.open(name)
    card = study.model_card()
    emit(
        form,
        lambda: study.manifest,
        lambda: study.manifest["eras"],
        lambda: [line for heading, texts in card.items() for line in (heading, *(f"  {text}" for text in texts), "")],
    )


@command.command()
@study_argument
def remove(name: str) -> None:
    """Remove a study. Its watch list, notes and record of declared shifts stay."""
    say(f"Removed '{name}' and freed {size_text(housekeeping.remove_study(name))}.")


@command.command()
def clean() -> None:
    """Free what no study uses, including the finished jobs of stopped builds."""
    say(f"Freed {size_text(housekeeping.clean())}.")


@command.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--name", help="The study's name here.")
def import_file(path: Path, name: str | None) -> None:
    """Add the study in a .semdrift file, and print its name."""
    from ...engine.bundle import import_study

    click.echo(import_study(path, name))
