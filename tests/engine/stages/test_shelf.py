"""The recipes of docs/architecture.md: one new class or function, and one entry in a list."""

import json
import zipfile

import numpy as np
import pytest

from corpora import QUICK, documents, shelf_of, write_table
from semdrift_tui import build, open_study
from semdrift_tui.cache.manifests import read_manifest, write_manifest
from semdrift_tui.engine.answers.scores import SCORES
from semdrift_tui.engine.stages.catalogue import TABLES
from semdrift_tui.engine.stages.documents import Documents
from semdrift_tui.engine.stages.pair import Pair
from semdrift_tui.engine.stages.shelf import Step, Table
from semdrift_tui.engine.stages.text import Text


class Openings(Table):
    name, version, step = "openings", 1, Step.MEASURING

    @classmethod
    def inputs(cls, shelf, part):
        return [shelf.key(Text, 0)]

    @classmethod
    def write(cls, out, shelf, part):
        out.lines("first").extend(shelf.get(Text, 0).sentences.first(1))

    def first(self):
        return self._stage.lines("first")[0]


@pytest.fixture
def new_table():
    TABLES.append(Openings)
    yield
    TABLES.remove(Openings)


def test_a_new_table_comes_on_demand_or_with_a_rebuild_that_trains_nothing(study, run, new_table):
    assert run("rank", "talks").err == ""
    assert shelf_of(study).get(Openings).first().startswith("The ")
    assert "Reusing 10 of 10 trainings" in run("build", "talks").err
    assert "openings" in open_study("talks").manifest.keys
    assert "Nothing has changed" in run("build", "talks").err


@pytest.mark.parametrize("with_text", [False, True])
def test_a_new_table_is_taken_to_hold_text_unless_it_says_otherwise(study, run, new_table, with_text):
    shelf_of(study).get(Openings)
    run("export", "talks", "a.semdrift", *(["--with-text"] if with_text else []))
    with zipfile.ZipFile("a.semdrift") as packed:
        assert any(name.startswith("openings") for name in packed.namelist()) == with_text


def test_a_column_or_setting_that_is_newer_than_the_study_harms_nothing(study, home, run):
    assert np.isnan(shelf_of(study).get(Pair, 0, 2).column("newer")).all()
    record = read_manifest("talks")
    del record["plan"]["settings"]["anchors"]
    write_manifest(record)
    assert run("rank", "talks").err == ""


def test_a_new_score_ranks_and_is_in_every_table(study, run, monkeypatch):
    monkeypatch.setitem(SCORES, "doubled", lambda shelf, pair: 2 * pair.column("drift"))
    table = open_study("talks").ranking(by="doubled")
    assert table["doubled"].is_monotonic_decreasing and np.allclose(table["doubled"], 2 * table["drift"], atol=1e-5)
    assert "doubled" in json.loads(run("rank", "talks", "--format", "json").out)["words"][0]


def test_documents_keep_their_attributes_and_an_author_is_one_unit_in_every_era(home):
    rows = [
        row | {"author": ["Ash", "BIRCH", "birch", ""][n % 4], "Party": "AB"[n % 2]}
        for n, row in enumerate(documents())
    ]
    shelf = shelf_of(build(write_table(home / "a.csv", rows), eras="every:40", settings=QUICK))
    found, party = shelf.get(Documents), shelf.get(Documents).attribute("party")
    assert found.years.tolist() == [row["year"] for row in rows]
    assert [party.values[code] for code in party.codes] == [row["Party"] for row in rows]
    assert (len(set(found.units[::4])), len({*found.units[1::4], *found.units[2::4]})) == (1, 1)
    assert len(set(found.units[3::4])) == 9
