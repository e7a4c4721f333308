"""How small a change a corpus can reveal, and how often it cries wolf: the same build, on text with known answers."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from ...cache.locks import workbench
from ...cache.stages import Store
from ...errors import SemdriftError
from ..answers.plain import Row, plain
from ..answers.ranking import RankingOptions, rank
from ..corpus.tokens.spelling import is_lexical
from ..measures.agreement import average_precision, spearman
from ..measures.change import drift
from ..measures.noise import ALPHA, MOVED
from ..progress import Monitor
from ..stages.dealt import blocks, deal, write_hand
from ..stages.pair import context_test
from ..stages.shelf import Tables
from ..stages.tokens import EraText
from ..study.study import Study
from ..training.trainers import random_for
from .planting import SHARES, THINNINGS, Planting, choose, write_planted
from .runner import Pipeline

_BANDS = ((0, 100, "under 100"), (100, 300, "100 to 299"), (300, np.inf, "300 or more"))


@dataclass(frozen=True)
class Unchanged:
    """Dealt at random and left alone, so every finding is false."""

    words: int
    moved: int
    p_below_05: float | None
    excess_with_frequency: float | None  # Spearman


@dataclass(frozen=True)
class Group:
    change: str
    uses: str
    words: int
    ranked: int
    moved: int
    p_below_05: int | None


@dataclass(frozen=True)
class Check:
    eras: list[str]  # whose text was dealt
    documents: int
    units: int
    untested: str  # why no word could be marked as moved, if none could
    unchanged: Unchanged
    planted: int
    found: int  # planted, and marked as moved
    false_alarms: int  # marked as moved, and not planted
    average_precision: float | None  # of the default ranking
    plain_average_precision: float | None  # of one run's drift
    groups: list[Group]

    def rows(self) -> list[Row]:
        return plain(self.groups)


def check(study: Study, monitor: Monitor, jobs: int | None = None, seed: int = 1) -> Check:
    """Uses the text of the first and last eras, so that the dealt eras are of the size that the study compares."""
    with workbench() as bench:
        trial = Trial(study, bench, monitor, jobs, seed)
        monitor.note("First build: whole units dealt at random.")
        unchanged = trial.unchanged()
        monitor.note("Second build: documents dealt at random, with changes planted.")
        return trial.planted(unchanged)


class Trial:
    def __init__(self, study: Study, bench: Path, monitor: Monitor, jobs: int | None, seed: int) -> None:
        if not study.tables.has_text:
            raise SemdriftError("A check is unavailable: this study has no text; build it from its corpus first.")
        self._bench, self._monitor, self._jobs, self._store = bench, monitor, jobs, Store(bench / "stages")
        self._recipe = replace(study.recipe, controls=max(1, study.recipe.controls), seed=study.recipe.seed + seed)
        self._seed, self._random, self._study = seed, random_for("check", seed), study
        self._eras = [study.tables.eras[era] for era in (0, len(study.eras) - 1)]
        self._texts = [study.tables.text(era) for era in (0, len(study.eras) - 1)]

    def _deal(self, by: str) -> list[str]:
        """Two text stages, of whole units or of single documents. What is dealt whole is one witness."""
        cut, vocabulary = blocks(self._texts), self._study.tables.vocabulary
        cut["unit"] = cut[by]
        hands = deal(np.bincount(cut["unit"], cut["size"]), [1, 1], random_for("deal", self._seed))[cut["unit"]]
        ids, words = [vocabulary.era_ids(era) for era in (0, len(self._study.eras) - 1)], vocabulary.words.first()
        write = partial(write_hand, texts=self._texts, shared_ids=ids, words=words, tick=self._monitor.tick)
        for hand in (0, 1):
            self._store.ensure(f"{by}-{hand}", self._bench, partial(write, hand=cut[hands == hand]))
        return [f"{by}-0", f"{by}-1"]

    def _build(self, first: str, second: str) -> Tables:
        pipeline = Pipeline(self._store, self._bench, {"first": first, "second": second}, self._recipe, self._monitor)
        return pipeline.run(self._jobs, pairs_only=True)

    def unchanged(self) -> Unchanged:
        tables = self._build(*self._deal("unit"))
        words, table = tables.pair(0, 1)["words"][:], tables.pair(0, 1)["table"][:]
        return Unchanged(
            len(words),
            int(np.sum(table["verdict"] == MOVED)),
            None if tables.why_untested(0, 1) or not len(words) else float(np.mean(table["p"] < ALPHA)),
            spearman(table["drift"] - table["noise_floor"], tables.vocabulary.counts[words].sum(axis=1)),
        )

    def planted(self, unchanged: Unchanged) -> Check:
        keys = self._deal("document")
        first, second = (EraText(self._store[key]) for key in keys)
        words, in_first = second.words.first(), dict(zip(first.words.first(), first.counts.tolist(), strict=True))
        first_counts = np.array([in_first.get(word, 0) for word in words])
        usable = np.array(list(map(is_lexical, words)))
        planting = choose(first_counts, second.counts, usable, self._recipe.rank_min_count, self._random)
        write = partial(write_planted, text=second, planting=planting, random=self._random, tick=self._monitor.tick)
        self._store.ensure("planted", self._bench, write)
        tables = self._build(keys[0], "planted")

        ranked, table = tables.pair(0, 1)["words"][:], tables.pair(0, 1)["table"][:]
        ids = tables.vocabulary.ids_of(words)
        targets, moved = ids[list(planting.shifted)], ranked[table["verdict"] == MOVED]
        one_run = drift(*(tables.space.vectors(era, ranked)[:, 0] for era in (0, 1)))
        found = int(np.isin(targets, moved).sum())
        groups = []
        for (change, uses), members in _groups(planting, second.counts).items():
            own = ids[members]
            p = None if tables.why_untested(0, 1) else context_test(tables, own, 0, 1, self._monitor.tick)
            tally = len(own), int(np.isin(own, ranked).sum()), int(np.isin(own, moved).sum())
            groups.append(Group(change, uses, *tally, None if p is None else int(np.sum(p < ALPHA))))
        return Check(
            [era.name for era in self._eras],
            sum(era.documents or 0 for era in self._eras),
            sum(era.units or 0 for era in self._eras),
            tables.why_untested(0, 1),
            unchanged,
            len(targets),
            found,
            len(moved) - found,
            average_precision(np.isin(rank(tables, RankingOptions(0, 1), ()).ids, targets)),
            average_precision(np.isin(ranked[np.argsort(-one_run)], targets)),
            groups,
        )


def _groups(planting: Planting, counts: np.ndarray) -> dict[tuple[str, str], list[int]]:
    groups = {
        (f"{share:.0%} of uses replaced", name): [
            word for word, (_, own) in planting.shifted.items() if own == share and low <= counts[word] < high
        ]
        for share in SHARES
        for low, high, name in _BANDS
    }
    for times in THINNINGS:
        groups[f"only {times} times rarer", "any"] = [word for word, own in planting.thinned.items() if own == times]
    return {key: members for key, members in groups.items() if members}
