from collections.abc import Iterator

import click

from ...engine.answers.plain import plain
from ...engine.answers.senses import Senses
from ...engine.answers.sorting import MOST_GROUPS
from ..grids import quoted, senses_grid, turn_line
from .building import prepared
from .output import emit, format_option, open_study, study_argument


@click.command("senses")
@study_argument
@click.argument("query")
@click.option("--groups", type=click.IntRange(1, MOST_GROUPS), help="Sort the uses into this many groups.")
@format_option
def command(name: str, query: str, groups: int | None, form: str) -> None:
    """Show a word's senses, their shares over time, and when the word turned.

    \b
    Examples:
      semdrift-tui senses demo intelligence
      semdrift-tui senses demo intelligence --groups 3 --format json
    """
    study = prepared(open_study(name), senses=True)
    found = study.answers.senses(query, groups)
    emit(form, lambda: {"study": study.name} | plain(found), found.rows, lambda: _lines(study.name, found))


def _lines(study: str, found: Senses) -> Iterator[str]:
    yield from (f"{study}: Senses of {found.word}", found.summary, turn_line(found), "", *senses_grid(found).lines())
    for sense in found.senses:
        yield from ("", f"{sense.id}. {sense.name or 'Proposed'}: {', '.join([*sense.words, *sense.phrases])}")
        yield from (f"  typical   {quoted(passage)}" for passage in sense.typical)
        yield from (f"  earlier?  {quoted(passage)}" for passage in sense.doubtful_earlier)
        yield from (f"  first     {quoted(sense.first)}", f"  last      {quoted(sense.last)}")
