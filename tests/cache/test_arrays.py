import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semdrift_tui.cache.stages import Stage, StageWriter
from semdrift_tui.errors import DamagedError


@given(st.lists(st.lists(st.integers(-99, 99))))
def test_an_array_written_in_pieces_is_a_plain_npy_file(home, pieces):
    writer = StageWriter(home)
    array = writer.growing("numbers", np.int32)
    for piece in pieces:
        array.extend(piece)
    assert np.load(writer.folder / "numbers.npy").tolist() == [number for piece in pieces for number in piece]


@given(st.lists(st.text("abṇ語 ", max_size=5), min_size=1), st.text("abṇ語", min_size=1, max_size=2))
def test_lines_come_back_and_are_found_as_python_finds_them(home, texts, needle):
    writer = StageWriter(home)
    writer.lines("texts").extend(texts)
    lines = writer.seal().lines("texts")
    assert lines.first() == [lines[index] for index in range(len(lines))] == texts
    assert lines.holding(needle).tolist() == [needle in text for text in texts]
    assert lines.find(needle) == [index for index, text in enumerate(texts) if needle in text]
    assert lines.find(f"\n{needle}\n") == [index for index, text in enumerate(texts) if needle == text]


def test_a_flipped_bit_deep_in_a_large_array_is_never_handed_out(home):
    writer = StageWriter(home)
    writer["rows"] = np.arange(1_000_000, dtype=np.int32).reshape(-1, 100)
    path = writer.seal().folder / "rows.npy"
    data = bytearray(path.read_bytes())
    data[-5] ^= 1
    path.write_bytes(data)
    rows = Stage(path.parent)["rows"]
    assert rows[3][0] == 300
    for index in (-1, 9999, slice(None), [0, 9999]):
        with pytest.raises(DamagedError, match=r"rows\.npy"):
            rows[index]


def test_more_arrays_can_be_mapped_than_the_usual_limit_on_open_files(home):
    resource = pytest.importorskip("resource")
    writer = StageWriter(home)
    writer["rows"] = np.ones(200_000)
    folder = writer.seal().folder
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    assert sum(rows[0] for rows in [Stage(folder)["rows"] for _ in range(400)]) == 400


def test_a_pickled_array_is_not_loaded(home):
    writer = StageWriter(home)
    np.save(writer.folder / "rows.npy", np.array([{}], object))
    with pytest.raises(DamagedError):
        writer.seal()["rows"]
