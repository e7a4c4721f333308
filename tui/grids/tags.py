"""What tags show."""

from collections.abc import Iterator

from ...engine.answers.choices import ME, UNCLEAR
from ...engine.answers.tag_report import Agreement, TagReport
from ...engine.wording import plural, shown
from ..formats import Grid, Part
from .passages import quoted
from .senses import share_within


def tag_report_parts(report: TagReport, how_to_draw: str = "", *, quotes_lost: bool = True) -> Iterator[Part]:
    for tagger, counts in report.tags.items():
        listed = "; ".join(f"{'unclear' if sense == UNCLEAR else sense} {count:,}" for sense, count in counts.items())
        yield f"{plural(sum(counts.values()), 'tag')}{_by(report, tagger)}: {listed}."
    if how_to_draw and not report.drawn:
        yield f"Tags that were picked give no fair shares. {how_to_draw} to draw a random sample."
    if report.drawn and not report.sample_tagged:
        yield f"A random sample of {plural(report.drawn, 'use')} is drawn, and none of it is tagged yet."
    for machine in report.machine:
        yield (
            f"In a random sample of {plural(report.drawn, 'use')}, {report.sample_tagged[machine.second]:,} are tagged"
            f"{_by(report, machine.second)}. The machine agrees on {_agreement(machine)}."
        )
    if report.shares:
        yield from ("Each sense's share of the sample, with its 95% interval:", sample_grid(report))
    for pair in report.taggers:
        both = f"agree on {_agreement(pair)}" if pair.uses else "have tagged no passage in common"
        yield f"The taggers {pair.first} and {pair.second} {both}."
    if report.lost:
        yield f"Kept, though their text is no longer in the study: {plural(len(report.lost), 'tag')}."
        yield from (f"{passage.tag}: {quoted(passage)}" for passage in report.lost if quotes_lost)


def sample_grid(report: TagReport) -> Grid:
    cells = {(own.tagger, own.sense, own.era): own for own in report.shares}
    eras, rows = list(dict.fromkeys(own.era for own in report.shares)), []
    for tagger in dict.fromkeys(own.tagger for own in report.shares):
        senses = list(dict.fromkeys(own.sense for own in report.shares if own.tagger == tagger))
        for sense in senses:
            in_eras = (cells[tagger, sense, era] for era in eras)
            rows.append([sense + _by(report, tagger), *(share_within(own.share, own.low, own.high) for own in in_eras)])
        rows.append(
            [f"clear tags{_by(report, tagger)}", *(f"{cells[tagger, senses[0], era].tagged:,}" for era in eras)]
        )
    return Grid(["sense", *eras], rows)


def _by(report: TagReport, tagger: str) -> str:
    return "" if list(report.tags) == [ME] else f" by {tagger}"


def _agreement(pair: Agreement) -> str:
    return f"{shown(pair.agreement, '.0%')} of {plural(pair.uses, 'use')} (Cohen's kappa {shown(pair.kappa, '.2f')})"
