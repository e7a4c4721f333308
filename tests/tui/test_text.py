from xml.etree import ElementTree
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semdrift_tui.tui.text import cells, fit, printable, wrap


@pytest.mark.parametrize(("text", "width"), [("हिन्दी", 5), ("语言", 4), ("שָׁלוֹם", 4), ("guṇa", 4)])
def test_widths_are_those_of_tmux(text, width):
    assert cells(text) == width


@given(st.text(), st.integers(0, 30))
def test_any_text_fits_its_column_exactly_and_holds_no_control(text, width):
    shown = printable(fit(text, width))
    assert cells(shown) == width
    assert not set(shown) & set("\x1b\x07\n\r\x9b\u202e")


def test_no_character_is_left_that_xml_forbids():
    shown = printable("".join(map(chr, range(0x110000))))
    assert ElementTree.fromstring(f"<text>{escape(shown)}</text>").text == shown


@given(st.text("ab 語"), st.integers(2, 12))
def test_wrapping_loses_no_letter(text, width):
    lines = wrap(text, width)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(cells(line) <= width for line in lines)
