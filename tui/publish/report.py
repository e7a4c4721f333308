"""The report: one self-contained page, in HTML or Markdown, from the study's own numbers."""

import base64
import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...engine.answers.change import Change
from ...engine.answers.flags import SET_ASIDE
from ...engine.answers.ranking import Ranking
from ...engine.answers.word import WordInEra
from ...engine.study.study import Study
from ...engine.wording import plural, shown
from ..formats import Grid
from ..grids import changes_grid, ranking_grid, senses_grid, shifts_grid
from ..text import printable
from . import figures

_MOST, _LEAST = 15, 10


def render_report(study: Study, suffix: str, start: str | None, end: str | None, passages: int) -> str:
    wanted = ({"hide": SET_ASIDE}, {"hide": SET_ASIDE, "least": True}, {"show": "watch"}, {})
    ranking, least, watch, every = (study.answers.ranking(start, end, **asked) for asked in wanted)
    terms = ranking.terms
    test = study.sign_test()
    sections = [
        {
            "title": title,
            "grid": ranking_grid(listed, top),
            "words": [
                _word(study, c.word, start, end, passages) for c in listed.top(top) if c.reason != "not in this study"
            ],
        }
        for title, listed, top in (
            (f"{terms.most} words", ranking, _MOST),
            (f"{terms.least} words", least, _LEAST),
            ("The watch list", watch, 0),
        )
        if listed
    ]
    aside = [change for change in every.top(_MOST + _LEAST) if set(change.flags) & set(SET_ASIDE)]
    eras = [[era.name, *(shown(size, ",") for size in era[1:])] for era in study.manifest.eras]
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=suffix == ".html",
        finalize=(lambda value: printable(str(value))) if suffix == ".html" else _markdown_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(f"report{suffix}.jinja").render(
        name=study.name,
        ranking=ranking,
        highlights=_highlights(study, ranking, least, watch) + ([f"Sign test: {test.summary}."] if test.tested else []),
        eras=Grid(["era", "documents", "tokens", "units"], eras).without_blank_columns(),
        sections=sections,
        aside=changes_grid(aside, terms) if aside else None,
        drift_figure=_embedded(figures.drift_and_noise(every, "svg")) if ranking and study.answers.has_counts else "",
        test=test,
        shifts=shifts_grid(test),
        test_figure=_embedded(figures.sign_test(test, "svg")) if test.tested else "",
        card=study.model_card(),
        company=_company,
    )


def _word(study: Study, word: str, start: str | None, end: str | None, passages: int) -> dict[str, object]:
    answers = study.answers
    senses = None if answers.why_no_senses(word) else answers.senses(word)
    has_turn = senses and senses.turn and senses.turn.is_clear
    return {
        "view": answers.word(word, start, end),
        "senses": senses,
        "senses_grid": senses_grid(senses) if senses and has_turn else None,
        "senses_figure": _embedded(figures.senses(senses, "svg")) if senses and has_turn else "",
        "passages": answers.passages(word, passages) if passages else [],
    }


def _embedded(svg: bytes) -> str:
    """As an image, where nothing in it can run."""
    return base64.b64encode(svg).decode()


def _markdown_text(value: object) -> str:
    """Markdown has no autoescape, so each value is escaped as it is written."""
    return re.sub(r"[\\`*_\[\]<>|&~$#!@]|:(?=//)|(?<=www)\.", r"\\\g<0>", printable(str(value)))


def _company(era: WordInEra, most: int = 10) -> str:
    return era.lack or ", ".join(neighbour.word for neighbour in era.neighbours[:most])


def _quoted(changes: list[Change]) -> str:
    words = [f"“{change.word}”" for change in changes]
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _highlights(study: Study, ranking: Ranking, least: Ranking, watch: Ranking) -> list[str]:
    """What stands out. It claims no more than the verdicts do."""
    first, last = ranking.eras
    is_tested, moved = not ranking.verdicts["untested"], ranking.verdicts["moved"]
    top = [change for change in ranking.top(6) if change.verdict in ("moved", "untested")]
    sentences = []
    verb, most = ("differ", "differs") if ranking.terms.are_groups else ("moved", "moved" if is_tested else "drifted")
    if is_tested:
        sentences.append(
            f"Of {plural(ranking.covered, 'ranked word')}, {f'{moved:,}' if moved else 'none'} {verb} more than noise "
            f"and the language around them between {first} and {last}; {ranking.too_rare:,} more were too rare to rank."
        )
    if ranking.set_aside:
        sentences.append(f"Set aside as names or quotations: {plural(ranking.set_aside, 'word')}.")
    sentences += ranking.notes
    if top:
        view = study.answers.word(top[0].word, first, last)
        then, now = (_company(view.eras[era], 5) for era in map(study.eras.index, (first, last)))
        floor = "" if top[0].general_drift is None else f", against {top[0].general_drift:.2f} for a typical word"
        sentences.append(
            f"“{view.word}” {most} most (drift {top[0].drift:.2f}{floor}). "
            f"In {first} its company was {then}; in {last} it is {now}."
        )
    if top[1:]:
        sentences.append(f"Next: {_quoted(top[1:])}.")
    if watch:
        by_verdict: dict[str, list[Change]] = {}
        for change in watch.top():
            by_verdict.setdefault(ranking.terms.verdict(change.verdict or "not ranked"), []).append(change)
        parts = (f"{verdict}, {_quoted(changes)}" for verdict, changes in by_verdict.items())
        sentences.append(f"On the watch list: {'; '.join(parts)}.")
    if least:
        sentences.append(f"The most stable, with the lowest drift: {_quoted(list(least.top(5)))}.")
    if study.answers.has_counts:
        sizes = [era.tokens or 0 for era in study.manifest.eras]
        sentences.append(
            f"The {len(sizes)} eras hold from {min(sizes):,} to {max(sizes):,} tokens, {sum(sizes):,} in all."
        )
    return sentences
