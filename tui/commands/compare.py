import click

from ...engine.results.plain import plain
from ..grids import comparison_lines
from .output import complete_study, emit, format_option, open_study


@click.command("compare")
@click.argument("names", metavar="STUDY...", nargs=-1, required=True, shell_complete=complete_study)
@format_option
def command(names: tuple[str, ...], form: str) -> None:
    """Set variants of a study side by side.

    One study, or one study file, stands for all the variants built with it.

    \b
    Examples:
      semdrift-tui compare talks talks-fasttext
      semdrift-tui compare examples/sanskrit/study.toml
    """
    from ...engine.comparison import compare, relatives

    studies = [open_study(name) for name in dict.fromkeys(names)]
    comparison = compare(relatives(studies[0]) if len(studies) == 1 else studies)
    emit(form, lambda: plain(comparison), comparison.rows, lambda: comparison_lines(comparison))
