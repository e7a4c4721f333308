"""What a view needs in order to draw, worked out in a thread when that would keep a key waiting."""

from collections.abc import Callable
from typing import Generic, TypeVar

from ...engine.progress import CancelledError, Monitor, Tick, no_tick
from ...errors import SemdriftError
from .widgets.line_view import LineView
from .work import in_thread

Result = TypeVar("Result")


class Later(Generic[Result]):
    """It remembers one result, and runs one job at a time, so a held-down key starts no pile of threads."""

    def __init__(self, view: LineView, then: Callable[[], None] | None = None) -> None:
        self._view, self._then = view, then or view.redraw
        self._done: tuple[object, Result | SemdriftError] | None = None
        self._running: tuple[object, Monitor] | None = None

    @property
    def is_working(self) -> bool:
        return self._running is not None

    def now(self, key: object, work: Callable[[Tick], Result]) -> Result:
        """For an action, which must not overtake the key before it."""
        if not self._done or self._done[0] != key:
            self._done = key, work(no_tick)
        if isinstance(self._done[1], SemdriftError):
            raise self._done[1]
        return self._done[1]

    def soon(self, key: object, work: Callable[[Tick], Result], *, is_quick: bool) -> Result | None:
        """None until it is ready, and then the view is redrawn."""
        if self._running and self._running[0] != key:
            self._running[1].cancel()
        if is_quick or (self._done and self._done[0] == key):
            return self.now(key, work)
        if not self._running:
            self._running = key, Monitor()
            self._view.run_worker(self._run(work, *self._running), group="later")
        return None

    async def _run(self, work: Callable[[Tick], Result], key: object, monitor: Monitor) -> None:
        try:
            await self._view.screen.wait_for_refresh()  # the frame first, which the thread would slow
            self._done = key, await in_thread(lambda monitor: work(monitor.tick), monitor)
        except CancelledError:
            pass
        except SemdriftError as error:
            self._done = key, error
        finally:
            self._running = None
        self._then()
