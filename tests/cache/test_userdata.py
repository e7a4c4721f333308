import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from corpora import QUICK
from semdrift_tui import SemdriftError, build, open_study


def test_notes_and_watch_list_outlive_a_cleared_cache(corpus, home):
    notebook = build(corpus, settings=QUICK, watch=["cat", "dog"]).notebook
    notebook.watch("mouse")
    notebook.watch("cat", False)
    notebook.note("mouse", "see the late passages")
    shutil.rmtree(home / "cache")
    notebook = build(corpus, settings=QUICK, watch=["cat", "dog"]).notebook
    assert notebook.watched() == ["dog", "mouse"]
    assert notebook.notes() == {"mouse": "see the late passages"}


def test_two_writers_keep_each_others_notes(study):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: open_study("talks").notebook.note(f"w{number}", "x"), range(20)))
    assert len(study.notebook.notes()) == 20


def test_an_unreadable_notes_file_is_not_overwritten(study, home):
    (path := home / "data/studies/talks.json").write_text('{"notes": {"a": ')
    with pytest.raises(SemdriftError, match=r"talks\.json"):
        study.notebook.note("b", "c")
    assert path.read_text() == '{"notes": {"a": '
