"""Choosing a pretrained encoder, and agreeing to its download, before a pane's slow work with it."""

from collections.abc import Callable
from functools import partial

from textual.message import Message

from ...engine.encoders.fetching import default_encoder, download_size
from ...engine.progress import Monitor
from ...engine.study.answers import Answers
from ...engine.study.study import Study
from ...engine.wording import size_text
from .messages import Ask
from .widgets.line_view import LineView
from .work import SlowWork

Job = Callable[[Answers], Message]  # it runs in a thread


def ask_for_encoder(view: LineView, study: Study, work: SlowWork, job: Job) -> None:
    def run(name: str, monitor: Monitor) -> Message:
        answers = study.answers.with_encoder(name, monitor)
        with answers.watched_by(monitor):
            return job(answers)

    def agreed(name: str, answer: str) -> None:
        if answer.lower() in ("y", "yes"):
            work.start("Downloading", partial(run, name))

    def run_or_ask(name: str, monitor: Monitor) -> Message:
        if size := download_size(name):
            return Ask(f"Download {size_text(size)} from Hugging Face? (y/n)", partial(agreed, name))
        return run(name, monitor)

    def chosen(name: str) -> None:
        if name:
            work.start(f"Looking for {name}; E cancels", partial(run_or_ask, name))

    view.tell(Ask("Encoder", chosen, study.answers.last_encoder or default_encoder(study.recipe.language_code)))
