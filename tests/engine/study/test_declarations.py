import shutil

import pandas as pd
import pytest

from corpora import QUICK, SHIFTS, documents, write_files, write_table
from semdrift_tui import Shift, build

DECLARED = "all declared at the first build"


@pytest.mark.parametrize("disguise", ["name", "copy", "edited copy", "dataframe", "empty cache"])
def test_a_shift_added_after_a_look_is_never_declared(study, built, home, disguise):
    (home / "later.csv").write_text(SHIFTS + "harp,,,drum,ship,", "utf-8")
    source = built / "talks.csv"
    if disguise in ("copy", "edited copy"):
        source = write_table(home / "copy.csv", list(documents())[disguise == "edited copy" :])
    elif disguise == "dataframe":
        source = pd.DataFrame(documents())
    elif disguise == "empty cache":
        shutil.rmtree(home / "cache")
    later = build(source, name="fresh", eras="every:40", shifts="later.csv", settings=QUICK)
    assert later.sign_test().label == "1 added after the first build"


def test_variants_and_recuts_that_bring_the_same_shifts_stay_declared(study):
    assert build("talks", name="narrow", settings={"window": 2}).sign_test().label == DECLARED
    assert build("talks", name="recut", eras="equal:2").sign_test().label == DECLARED


def test_each_variant_of_a_study_file_declares_its_own_shifts(corpus, home):
    variants = '[variants.s.a]\nshifts = "a.csv"\n[variants.s.b]\nshifts = "b.csv"'
    write_files(
        home, {"a.csv": SHIFTS, "b.csv": SHIFTS.replace("cat", "dog"), "p.toml": f'source = "corpus"\n{variants}'}
    )
    assert [build("p.toml", variant=label, settings=QUICK).sign_test().label for label in "ab"] == [DECLARED] * 2


def test_a_prediction_counts_once_however_it_is_written(study):
    test = study.sign_test(
        [
            Shift("mouse", ("cat",), ("disk",)),
            Shift("Mouse", ("CAT",), ("disk",)),
            Shift("MOUSE", ("cat", "unicorn"), ("disk",), start_era="Early"),
            Shift("rodent", ("cat",), ("disk",), target_forms=("mouse", "mice")),
            Shift("mouse", ("disk",), ("cat",), start_era="late", end_era="early"),
        ]
    )
    assert (test.hits, test.tested, test.p) == (1, 1, 0.5)


def test_a_string_of_anchors_is_read_as_the_shifts_file_reads_it():
    shift = Shift("x", old_anchors="cat", new_anchors="disk, file", start_era=1950, role="Foil")
    assert shift == Shift("x", ("cat",), ["disk", "file"], start_era="1950", role="foil")
    assert (shift.old_anchors, shift.new_anchors) == (("cat",), ("disk", "file"))
