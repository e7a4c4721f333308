import shutil
import zipfile

import pytest

from corpora import QUICK, STORED, files_under
from semdrift_tui import SemdriftError, build, open_study
from semdrift_tui.engine import bundle


def test_a_study_stored_in_format_1_opens_whole():
    study = open_study(STORED)
    assert study.eras == ["early", "middle", "late"]
    assert [(change.word, round(change.drift, 3)) for change in study.rank().top(2)] == [
        ("cloud", 1.128),
        ("mouse", 1.072),
    ]
    assert (study.sign_test().hits, study.notebook.watched()) == (2, ["mouse", "guṇa", "zeppelin"])
    assert study.quote("mouse", 1)[0].keyword == "mouse"


@pytest.mark.parametrize("with_text", [False, True])
def test_a_study_travels_and_its_text_only_when_asked(study, built, home, run, with_text):
    expected, sentence = (study.word("mouse"), study.sign_test()), study.quote("mouse", 1)[0].text
    assert "text" in run("export", "talks", "talks.semdrift", *["--with-text"] * with_text).err
    with zipfile.ZipFile("talks.semdrift") as packed:
        everything = b"".join(map(packed.read, packed.namelist()))
    assert (sentence.encode() in everything) == with_text
    assert str(built).encode() not in everything
    for name in ("cache", "data"):
        shutil.rmtree(home / name)
    arrived = open_study("talks.semdrift")
    assert (arrived.word("mouse"), arrived.sign_test()) == expected
    assert run("word", "talks", "mouse", "--passages", 1).status == (not with_text)


def test_what_was_masked_stays_behind_with_the_text(corpus, run):
    (corpus / "era1/letter_1920.txt").write_text("The cat [a private aside] left.")
    build(corpus, settings=QUICK | {"mask_citations": True})
    run("export", "corpus", "corpus.semdrift")
    with zipfile.ZipFile("corpus.semdrift") as packed:
        assert b"private" not in b"".join(map(packed.read, packed.namelist()))


def test_an_import_never_replaces_a_local_study(study, run):
    name = run("cache", "import", STORED).out.strip()
    assert name != "talks"
    assert open_study(STORED).name == name
    assert open_study("talks").manifest == study.manifest


@pytest.mark.parametrize("entry", ["../../outside.npy", "/outside.npy", "a/b/c.npy", f"text-{'0' * 24}/run.py"])
def test_a_file_with_a_stray_entry_is_refused_and_writes_nothing(home, entry):
    with zipfile.ZipFile(shutil.copy(STORED, "odd.semdrift"), "a") as packed:
        packed.writestr(entry, "x")
    with pytest.raises(SemdriftError, match="is damaged or is not a study"):
        open_study("odd.semdrift")
    assert list(files_under(home)) == [home / "odd.semdrift"]


def test_a_cut_or_oversized_file_is_refused(home, monkeypatch):
    (home / "cut.semdrift").write_bytes(STORED.read_bytes()[:-500])
    with pytest.raises(SemdriftError, match="is damaged"):
        open_study("cut.semdrift")
    monkeypatch.setattr(bundle, "MOST_BYTES", 1000)
    with pytest.raises(SemdriftError, match="over the limit"):
        open_study(STORED)
