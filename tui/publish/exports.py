"""Which file holds what, by its ending."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...cache.manifests import tidy_name
from ...engine.answers.plain import Row, plain
from ...engine.plan.eras import find_era
from ...engine.plan.freshness import is_source
from ...engine.study.study import Study
from ...errors import SemdriftError, UsageError
from ..formats import as_csv, as_json, check_free, new_file, write_text

EXPORTED_TABLES = (
    "ranking",
    "watch",
    "arrived",
    "vanished",
    "signtest",
    "eras",
    "notes",
    "neighbours",
    "passages",
    "trajectory",
    "senses",
    "shares",
    "timeline",
)


@dataclass(frozen=True)
class Choices:
    start: str | None = None
    end: str | None = None
    table: str | None = None
    word: str | None = None
    passages: int = 0
    era: str | None = None
    with_text: bool = False
    force: bool = False

    def needed_word(self) -> str:
        if not self.word:
            raise UsageError(f"The table '{self.table}' is about one word; name it with --word.")
        return self.word


def export(study: Study, path: Path, choices: Choices) -> list[str]:
    """Returns what to tell the user."""
    if (write := _WRITERS.get(path.suffix.lower())) is None:
        raise UsageError(f"The ending of {path.name} does not say what to write; use one of {', '.join(_WRITERS)}.")
    _check_target(study, path, choices)
    return write(study, path, choices) or [f"Wrote {path}."]


def _check_target(study: Study, path: Path, choices: Choices) -> None:
    if is_source(path, study.manifest):
        raise SemdriftError(f"'{study.name}' is made from {path}, which no export overwrites; choose another name.")
    check_free(path, choices.force)


def _report(study: Study, path: Path, choices: Choices) -> None:
    from .report import render_report

    write_text(path, render_report(study, path.suffix.lower(), choices.start, choices.end, choices.passages))


def _rows(study: Study, choices: Choices) -> list[Row]:
    of_word = "passages" if choices.passages else "neighbours"
    match choices.table or (of_word if choices.word else "ranking"):
        case "signtest":
            return study.sign_test().rows()
        case "eras":
            return plain(study.manifest.eras)
        case "notes":
            return [{"word": word, "note": note} for word, note in study.notebook.notes().items()]
        case "neighbours":
            return study.answers.word(choices.needed_word()).rows()
        case "passages":
            return plain(study.answers.passages(choices.needed_word(), choices.passages or 20))
        case "senses":
            return study.answers.senses(choices.needed_word()).rows()
        case "shares":
            return study.answers.senses(choices.needed_word()).share_rows()
        case "timeline":
            return study.answers.timeline().rows()
        case "trajectory":
            return study.answers.trajectory(choices.needed_word()).rows()
        case table:
            return study.answers.ranking(
                choices.start, choices.end, show="ranked" if table == "ranking" else table
            ).rows()


def _table(study: Study, path: Path, choices: Choices) -> None:
    write_text(path, (as_csv if path.suffix.lower() == ".csv" else as_json)(_rows(study, choices)))


def _figure(study: Study, path: Path, choices: Choices) -> None:
    from . import figures

    kind, form = choices.table or ("trajectory" if choices.word else "signtest"), path.suffix.lower()[1:]
    if kind == "trajectory":
        image = figures.trajectory(study.answers.trajectory(choices.needed_word()), form)
    elif kind in ("senses", "shares"):
        image = figures.senses(study.answers.senses(choices.needed_word()), form)
    elif kind == "ranking" and study.answers.has_counts:
        image = figures.drift_and_noise(study.answers.ranking(choices.start, choices.end), form)
    elif kind == "signtest" and (test := study.sign_test()).tested:
        image = figures.sign_test(test, form)
    else:
        raise UsageError(
            "There is no such figure here; use --word, --table senses or ranking, or a study with testable shifts."
        )
    with new_file(path) as draft:
        draft.write_bytes(image)


def _vectors(study: Study, path: Path, choices: Choices) -> list[str]:
    """The mean over runs, aligned and of unit length."""
    paths = {era: path.with_stem(f"{path.stem}-{tidy_name(name)}") for era, name in enumerate(study.eras)}
    if choices.era:
        paths = {find_era(choices.era, study.eras): path}
    elif len(set(paths.values())) < len(paths):
        raise UsageError("Two eras would share a file name; write them one at a time with --era.")
    for own in paths.values():
        _check_target(study, own, choices)
    is_binary = path.suffix.lower() == ".bin"
    for era, own in paths.items():
        words, vectors = study.answers.vectors(study.eras[era])
        numbers = " ".join(["%.7g"] * vectors.shape[1])
        with new_file(own) as draft, draft.open("wb") as stream:
            stream.write(b"%d %d\n" % vectors.shape)
            for word, vector in zip(words, vectors, strict=True):
                data = vector.astype("<f4").tobytes() if is_binary else (numbers % tuple(vector.tolist())).encode()
                stream.write(word.encode() + b" " + data + b"\n")
    return [f"Wrote {own}." for own in paths.values()]


def _study_file(study: Study, path: Path, _: Choices) -> list[str]:
    import tomli_w

    table = study.manifest.plan.as_options()
    is_local = study.manifest.plan.request is not None
    table["source"] = os.path.relpath(table["source"], path.resolve().parent) if is_local else "corpus"
    if metadata := table["corpus"].get("metadata"):
        table["corpus"] = table["corpus"] | {"metadata": os.path.relpath(metadata, path.resolve().parent)}
    write_text(path, tomli_w.dumps({key: value for key, value in table.items() if value}))
    lacking = "".join(f", and its `{key}`, which was not shared" for key in study.manifest.withheld)
    return [] if is_local else [f"Wrote {path}; set its `source` to where the corpus is{lacking}."]


def _bundle(study: Study, path: Path, choices: Choices) -> list[str]:
    from ...engine.study.exporting import export_study

    with_text = choices.with_text and study.answers.has_text
    with new_file(path) as draft:
        export_study(study.manifest, study.notebook.watched(), draft, with_text)
    if with_text:
        return [f"Wrote {path}. It holds the full text, masked words too: share it only as its licence allows."]
    return [f"Wrote {path} without the corpus's text, so it shows no passages; --with-text puts the text in."]


_WRITERS: dict[str, Callable[[Study, Path, Choices], list[str] | None]] = {
    **dict.fromkeys([".html", ".md"], _report),
    **dict.fromkeys([".csv", ".json"], _table),
    **dict.fromkeys([".svg", ".png"], _figure),
    **dict.fromkeys([".vec", ".bin"], _vectors),
    ".toml": _study_file,
    ".semdrift": _bundle,
}
