"""Choosing a study, or starting a new one."""

from functools import partial
from typing import TYPE_CHECKING

from ...cache.manifests import study_names
from ...engine.plan.manifest import all_manifests
from ...engine.plan.resolver import NAME_MARK
from ...engine.plan.study_file import DEMO
from ..text import cells, fit
from .frame import Ask
from .pages import Choice, Menu, Overlay

if TYPE_CHECKING:
    from .app import Explorer


def studies_screen(app: "Explorer", current: str = "") -> Overlay:
    manifests = {manifest.name: manifest for manifest in all_manifests()}
    names = list(dict.fromkeys([*manifests, *study_names()]))
    width, choices = max(map(cells, names), default=0), []
    for name in names:
        about = "cannot be read"
        if manifest := manifests.get(name):
            eras, tokens = manifest.eras, sum(era.tokens or 0 for era in manifest.eras)
            about = f"{len(eras)} eras, {eras[0].name} → {eras[-1].name}" + f", {tokens:,} tokens" * bool(tokens)
        choices.append(
            Choice([(fit(name, width + 2), "strong"), (about, "faint")], partial(app.open_source, NAME_MARK + name))
        )

    def ask_for_path() -> None:
        screen.post_message(Ask("Path of a folder, table or study file", lambda path: path and app.open_source(path)))

    choices.append(Choice([("Start a study from a path…", "accent")], ask_for_path))
    if DEMO not in names:
        choices.append(
            Choice([("Build the demo: State of the Union addresses", "accent")], partial(app.open_source, DEMO))
        )
    screen = Overlay(Menu("Studies", choices, names.index(current) if current in names else 0))
    return screen
