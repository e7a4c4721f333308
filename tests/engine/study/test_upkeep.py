import json

from corpora import QUICK, content, files_under
from semdrift_tui import build, open_study
from semdrift_tui.cache.locks import workbench


def test_cleaning_frees_what_no_study_uses(corpus, run):
    build(corpus, settings=QUICK)
    kept = content(build(corpus, settings=QUICK | {"seed": 2}))
    assert json.loads(run("cache", "list", "--format", "json").out)["unused_bytes"] > 0
    assert run("cache", "clean").status == 0
    assert json.loads(run("cache", "list", "--format", "json").out)["unused_bytes"] == 0
    assert content(open_study("corpus")) == kept


def test_removing_a_variant_leaves_the_stages_that_it_shared(corpus, run):
    kept = content(build(corpus, name="one", settings=QUICK))
    build(corpus, name="two", settings=QUICK | {"runs": 3})
    assert run("cache", "remove", "two").status == 0
    assert content(open_study("one")) == kept


def test_files_that_it_did_not_write_are_never_deleted(study, home, run):
    stages = home / "cache/stages"
    (stages / "mine").mkdir()
    strangers = [home / "cache/thesis.txt", stages / "mine/a.npy", stages / study.manifest.keys["space"] / "b.npy"]
    for path in strangers:
        path.write_text("mine", "utf-8")
    run("cache", "remove", "talks")
    run("cache", "clean")
    assert {path for path in files_under(home / "cache") if path.suffix != ".lock"} == set(strangers)


def test_cleaning_waits_for_a_running_build(study, run):
    with workbench():
        assert "A build is using the cache" in run("cache", "clean").err
