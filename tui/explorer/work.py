"""Slow work, done in a thread that can be cancelled and that speaks only by message."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from textual.message import Message
from textual.widget import Widget
from textual.worker import Worker, get_current_worker

from ...engine.progress import Monitor, Status
from ...errors import NO_MEMORY, SemdriftError

Result = TypeVar("Result")
Job = Callable[[Monitor], Message]  # it runs in the thread, so it must touch no widget


@dataclass
class WorkProgressed(Message, bubble=False):
    text: str
    fraction: float = 0


@dataclass
class WorkNoted(Message, bubble=False):
    """Something that the engine remarked on along the way."""

    text: str


class WorkEnded(Message, bubble=False):
    """It was cancelled, or its answer comes next."""


@dataclass
class WorkFailed(Message, bubble=False):
    error: SemdriftError


class SlowWork:
    """One job at a time for a pane or a screen, which gets the messages above and then the one that the job returns.

    A job is cancelled by the next, and when its owner is removed. It stops at its monitor's next tick, unheard.
    """

    def __init__(self, owner: Widget) -> None:
        self._owner = owner
        self._worker: Worker[None] | None = None

    def start(self, doing: str, job: Job) -> None:
        """`doing` is the line of progress until the job tells its monitor of a better one."""
        self.cancel()
        self._owner.post_message(WorkProgressed(doing))
        self._worker = self._owner.run_worker(partial(self._see_through, job))

    @property
    def is_running(self) -> bool:
        return bool(self._worker and not self._worker.is_finished)

    def cancel(self) -> None:
        if self._worker and self.is_running:
            self._worker.cancel()
            self._owner.post_message(WorkEnded())
        self._worker = None

    async def _see_through(self, job: Job) -> None:
        worker = get_current_worker()

        def tell(message: Message) -> None:
            if not worker.is_cancelled:
                self._owner.post_message(message)

        def show(status: Status) -> None:
            tell(WorkProgressed(str(status), status.fraction))

        try:
            answer = await in_thread(job, Monitor(show, lambda note: tell(WorkNoted(note))))
        except SemdriftError as error:
            tell(WorkFailed(error))
        except OSError as error:
            tell(WorkFailed(SemdriftError(str(error))))
        except MemoryError:
            tell(WorkFailed(SemdriftError(NO_MEMORY)))
        else:
            tell(WorkEnded())
            tell(answer)


async def in_thread(job: Callable[[Monitor], Result], monitor: Monitor) -> Result:
    """A thread cannot be killed, so cancelling the wait cancels the monitor that the job keeps asking."""
    try:
        return await asyncio.to_thread(job, monitor)
    finally:
        monitor.cancel()
