from pathlib import Path
from typing import Any

import click

from ..publish.exports import EXPORTED_TABLES, Choices, export
from .building import prepared
from .output import open_study, pair_options, say, study_argument


@click.command("export")
@study_argument
@click.argument("path", type=click.Path(path_type=Path))
@pair_options
@click.option("--table", type=click.Choice(EXPORTED_TABLES), help="What a table or figure shows.")
@click.option("--word", help="The word, for its neighbours, passages, senses or trajectory.")
@click.option("--passages", type=click.IntRange(0), default=0, metavar="N", help="Quote N sentences a word and era.")
@click.option("--era", help="The era whose vectors to write; by default a file for each.")
@click.option("--with-text", is_flag=True, help="Put the corpus's text in a .semdrift file.")
@click.option("--force", is_flag=True, help="Overwrite an existing file.")
def command(name: str, path: Path, **choices: Any) -> None:
    """Write a report, a table, a figure, vectors or the whole study. PATH's ending says which.

    \b
      .html .md    the report
      .csv .json   a table: the ranking, or a --word's neighbours, unless --table says otherwise
      .svg .png    a figure: the sign test, a --word's trajectory, --table senses or --table ranking
      .vec .bin    aligned vectors in word2vec format
      .toml        the study file that rebuilds the study
      .semdrift    the study, to open on another machine

    \b
    Examples:
      semdrift-tui export demo report.html
      semdrift-tui export demo energy.svg --word energy
    """
    wanted, is_report = Choices(**choices), path.suffix.lower() in (".html", ".md")
    needs_senses = is_report or wanted.table in ("senses", "shares")
    study = prepared(open_study(name), flags=True, senses=needs_senses, timeline=wanted.table == "timeline")
    for message in export(study, path, wanted):
        say(message)
