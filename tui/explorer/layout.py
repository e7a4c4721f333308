"""Which panes show, and how large, from what each declares."""

from collections.abc import Sequence

from textual.containers import Horizontal, Vertical

from .panes.pane import Pane
from .panes.spec import EVIDENCE, Column, PaneSpec

_WIDE_COLUMNS, _WIDE_LINES = 150, 36  # the smallest window that has the wide layout


class PaneLayout(Horizontal):
    def __init__(self, panes: Sequence[Pane]) -> None:
        self._columns = [
            Vertical(*(pane for pane in panes if pane.SPEC.slot.column is column), id=column.value) for column in Column
        ]
        super().__init__(*self._columns)
        self._panes = panes
        self._specs = {pane.SPEC.name: pane.SPEC for pane in panes}
        self._last_evidence = next(spec for spec in self._specs.values() if spec.slot is EVIDENCE and spec.has_tab)

    def show_around(self, name: str) -> None:
        """Show the pane of this name, and as many others as the window has room for."""
        current = self._specs[name]
        if current.slot is EVIDENCE and current.has_tab:
            self._last_evidence = current
        window = self.app.size
        is_wide = window.width >= _WIDE_COLUMNS and window.height >= _WIDE_LINES
        showing = self._in_wide_window(current) if is_wide else self._in_small_window(current, window.height)
        self.set_class(is_wide, "wide")
        for pane in self._panes:
            pane.display = pane.SPEC in showing
            pane.styles.height = pane.SPEC.slot.height if is_wide else "1fr"
        for column in self._columns:
            column.display = any(pane.display for pane in column.children)

    def _companion(self, current: PaneSpec) -> PaneSpec | None:
        if current.beside is None:
            return None
        return self._specs[current.beside.pane] if current.beside.pane else self._last_evidence

    def _in_wide_window(self, current: PaneSpec) -> list[PaneSpec]:
        wanted = (current, self._companion(current), self._last_evidence)
        evidence = next(spec for spec in wanted if spec and spec.slot is EVIDENCE)
        return [evidence, *(spec for spec in self._specs.values() if spec.slot is not EVIDENCE)]

    def _in_small_window(self, current: PaneSpec, height: int) -> list[PaneSpec]:
        companion = self._companion(current)
        has_room = current.beside and height >= current.beside.from_height
        return [current, companion] if companion and has_room else [current]
