"""The second half of a build: from text stages to finished tables. A stage that is already sound is not redone."""

from collections.abc import Callable, Iterable
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from ...cache.stages import StageWriter, Store, stage_key
from ...errors import SemdriftError
from ..plan.manifest import Era
from ..plan.recipe import METHOD, Recipe
from ..plan.settings import values
from ..progress import Monitor, duration
from ..stages.dealt import blocks, deal, write_hand
from ..stages.index import write_index
from ..stages.neighbours import write_neighbours
from ..stages.pair import write_pair
from ..stages.shelf import Keys, Tables
from ..stages.space import find_landmarks, write_space
from ..stages.tokens import EraText
from ..stages.usage import write_usage
from ..stages.vocabulary import Vocabulary, write_vocabulary
from ..training.trainers import TrainingJob, load_trainer, random_for
from ..wording import size_text
from . import machine as resources

Write = Callable[[StageWriter], object]
Pending = tuple[str, float, Write]  # a stage's key, its cost in seconds, and how to write it


def vocabulary_key(text_keys: Iterable[str]) -> str:
    return stage_key("vocabulary", METHOD, list(text_keys))


class Pipeline:
    def __init__(self, store: Store, workbench: Path, texts: dict[str, str], recipe: Recipe, monitor: Monitor) -> None:
        """`texts` gives each era's stage in the store."""
        self._store, self._workbench, self._recipe, self._monitor = store, workbench, recipe, monitor
        self._names, self._text_keys = list(texts), list(texts.values())
        infos = [store[key].info for key in self._text_keys]
        self._eras = [Era(name, i["documents"], i["tokens"], i["units"]) for name, i in zip(texts, infos, strict=True)]
        self._tokens = [era.tokens or 0 for era in self._eras]
        self._words = [text.frequent(recipe.min_count) for text in self._open(self._text_keys)]
        self._vocabulary_key = vocabulary_key(self._text_keys)
        self._jobs = 1
        self.stages: list[str] = list(self._text_keys)  # every key that the study rests on

    def _open(self, keys: list[str]) -> list[EraText]:
        return [EraText(self._store[key]) for key in keys]

    def run(self, jobs: int | None, cluster: Executor | None = None, pairs_only: bool = False) -> Tables:
        """`pairs_only` leaves out what only a reader needs: the neighbours and the phrases."""
        recipe, has_text = self._recipe, any(self._tokens)
        memory = map(partial(resources.training_memory, recipe=recipe), self._tokens, self._words)
        self._jobs = jobs or resources.default_jobs(list(memory))
        self._ensure([(self._vocabulary_key, 0, lambda stage: write_vocabulary(stage, self._open(self._text_keys)))])
        # The linear algebra runs on one thread a job, so that its sums come out the same for any number of jobs.
        with threadpool_limits(1):
            if has_text:
                real = self._training_jobs(self._text_keys, range(recipe.runs))
                self._announce([job for era in real for job in era])
                hands = [self._deal(control) for control in range(recipe.controls)]
                dealt = [self._training_jobs(hand, [f"control {number}"]) for number, hand in enumerate(hands)]
                self._train([job for corpus in (real, *dealt) for era in corpus for job in era], cluster)
                vectors = [[[job.key for job in era] for era in corpus] for corpus in (real, *dealt)]
            else:
                self._announce([])
                hands, vectors = [], [[[key] for key in self._text_keys]]
            self._monitor.now("Aligning")
            spaces = [self._space(*both) for both in zip([self._text_keys, *hands], vectors, strict=True)]
            self._ensure(spaces)
            return self._tables([key for key, _, _ in spaces], has_text, pairs_only)

    def _each(self, tasks: Iterable[Callable[[], object]]) -> None:
        with ThreadPoolExecutor(self._jobs) as pool:
            self._monitor.wait(pool.submit(task) for task in tasks)

    def _ensure(self, stages: list[Pending]) -> None:
        """The longest start first."""

        def ensure(key: str, cost: float, write: Write) -> None:
            self._monitor.tick()
            self._store.ensure(key, self._workbench, write)
            self._monitor.advance(cost)

        self.stages += [key for key, _, _ in stages]
        self._each(partial(ensure, *stage) for stage in sorted(stages, key=lambda stage: -stage[1]))

    def _training_jobs(self, keys: list[str], runs: Iterable[int | str]) -> list[list[TrainingJob]]:
        job = partial(TrainingJob.of, self._store, self._workbench)
        return [[job(key, self._recipe, era, run) for run in runs] for era, key in zip(self._names, keys, strict=True)]

    def _announce(self, real: list[TrainingJob]) -> None:
        """Say what a long build will take, or refuse it if the disk is too small."""
        recipe, tokens = self._recipe, sum(self._tokens)
        missing = [job for job in real if not self._store[job.key].folder.exists()]
        controls = recipe.controls if missing else 0
        training = resources.training_seconds(sum(job.tokens for job in missing) + tokens * controls, recipe)
        rows = sum(job.words for job in missing) + sum(self._words) * (2 * controls + recipe.runs + 2)
        disk = 4 * rows * recipe.dimensions + 4 * tokens * (1 + 2 * controls)
        resources.check_disk(disk, self._workbench)
        if (seconds := (training + self._table_seconds()) / self._jobs) > 15:
            self._monitor.note(
                f"This will take about {duration(seconds)} with --jobs {self._jobs}, and {size_text(disk)} of disk."
            )

    def _deal(self, control: int) -> list[str]:
        """The control's text stages."""
        self._monitor.begin("Dealing the control", 1)
        texts, vocabulary = self._open(self._text_keys), Vocabulary(self._store[self._vocabulary_key])
        origin = [(text.content, text.stage.content("document_starts", "units")) for text in texts]
        cut = blocks(texts)
        hands = deal(cut["size"], self._tokens, random_for(self._recipe.seed, "control", control))
        ids, words = [vocabulary.era_ids(era) for era in range(len(texts))], vocabulary.words.first()
        write = partial(write_hand, texts=texts, shared_ids=ids, words=words, tick=self._monitor.tick)
        keys = [stage_key("dealt", METHOD, origin, self._recipe.seed, control, era) for era in range(len(texts))]
        self._ensure([(key, 1 / len(keys), partial(write, hand=cut[hands == era])) for era, key in enumerate(keys)])
        self._check_landmarks(vocabulary, keys)
        return keys

    def _check_landmarks(self, vocabulary: Vocabulary, dealt: list[str]) -> None:
        counts = np.zeros((len(vocabulary.words), len(dealt)), np.int64)
        for era, text in enumerate(self._open(dealt)):
            counts[vocabulary.ids_of(text.words.first()), era] = text.counts
        try:
            find_landmarks(counts, vocabulary.lexical, self._recipe)
        except SemdriftError as error:
            raise SemdriftError(f"In the control, which --set controls=0 leaves out: {error}") from None

    def _train(self, jobs: list[TrainingJob], cluster: Executor | None) -> None:
        self.stages += [job.key for job in jobs]
        needed = sorted((job for job in jobs if not self._store[job.key].is_sound()), key=lambda job: -job.tokens)
        monitor, a_token = self._monitor, resources.training_seconds(1, self._recipe)
        if needed and not cluster:
            monitor.begin("Starting the trainer", 1)
            load_trainer(self._recipe.trainer)
        if len(needed) < len(jobs):
            monitor.note(f"Reusing {len(jobs) - len(needed)} of {len(jobs)} trainings.")
        monitor.begin("Training", a_token * sum(job.tokens for job in needed) + self._table_seconds())
        if cluster:
            for job, future in [(job, cluster.submit(job)) for job in needed]:
                monitor.wait([future])
                monitor.advance(a_token * job.tokens)
        else:
            self._each(
                partial(job, lambda done: monitor.advance(done * a_token / self._recipe.epochs)) for job in needed
            )

    def _space(self, text_keys: list[str], vectors: list[list[str]]) -> Pending:
        def write(stage: StageWriter) -> None:
            vocabulary = Vocabulary(self._store[self._vocabulary_key])
            trained = [[self._store[key] for key in era] for era in vectors]
            write_space(stage, vocabulary, self._open(text_keys), trained, self._recipe, self._monitor.tick)

        words = self._store[self._vocabulary_key].content("words")
        return stage_key("space", METHOD, words, vectors, values(self._recipe, "space")), 0, write

    def _usual_pairs(self) -> set[tuple[int, int]]:
        last = len(self._eras) - 1
        return {(0, last), *((era, era + 1) for era in range(last))}

    def _era_seconds(self, era: int) -> float:
        return resources.neighbour_seconds(self._words[era], self._recipe) + resources.text_seconds(self._tokens[era])

    def _pair_seconds(self, pair: tuple[int, int]) -> float:
        return sum(map(self._era_seconds, pair)) / 2

    def _table_seconds(self) -> float:
        return sum(map(self._era_seconds, range(len(self._eras)))) + sum(map(self._pair_seconds, self._usual_pairs()))

    def _tables(self, spaces: list[str], has_text: bool, pairs_only: bool) -> Tables:
        recipe, tick, eras = self._recipe, self._monitor.tick, range(len(self._eras))
        texts = self._text_keys if has_text else []
        keys = Keys(
            vocabulary=self._vocabulary_key,
            space=spaces[0],
            controls=spaces[1:],
            neighbours=[stage_key("neighbours", spaces[0], values(recipe, "neighbours"), era) for era in eras],
            usage=[stage_key("usage", key, recipe.min_count) for key in texts],
            text=texts,
            index=[stage_key("index", key) for key in texts],
            pairs=stage_key("pair", 2, spaces, texts, values(recipe, "pairs")),
        )
        tables = Tables(self._store, keys, recipe, self._eras)

        def index(era: int, stage: StageWriter) -> None:
            write_index(stage, tables.afresh().text(era), tick)

        def usage(era: int, stage: StageWriter) -> None:
            uses = tables.afresh().uses(era)
            write_usage(stage, uses.text, uses.index, recipe.min_count, tick)

        def neighbours(era: int, stage: StageWriter) -> None:
            own = tables.afresh()
            write_neighbours(stage, own.space, own.vocabulary.lexical, era, recipe, tick)

        def pair(eras: tuple[int, int], stage: StageWriter) -> None:
            write_pair(stage, tables.afresh(), *eras, tick)

        self._monitor.now("Measuring")
        self._ensure([(key, 0, partial(index, era)) for era, key in enumerate(keys["index"])])
        pairs = sorted(self._usual_pairs() | {both for both in combinations(eras, 2) if tables.has_pair(*both)})
        stages: list[Pending] = [(tables.pair_key(*p), self._pair_seconds(p), partial(pair, p)) for p in pairs]
        if not pairs_only:
            stages += [(keys["neighbours"][era], self._era_seconds(era), partial(neighbours, era)) for era in eras]
            stages += [(key, 0, partial(usage, era)) for era, key in enumerate(keys["usage"])]
        self._ensure(stages)
        self.stages = sorted({keys["pairs"], *(key for key in self.stages if not key.startswith(keys["pairs"]))})
        return tables
