import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora import read, write_files
from semdrift_tui import SemdriftError
from semdrift_tui.engine.corpus.tokens.sentences import split_sentences
from semdrift_tui.engine.corpus.tokens.tokeniser import Tokeniser
from semdrift_tui.engine.plan.recipe import Recipe
from semdrift_tui.engine.plan.settings import changed


@pytest.fixture
def words(home):
    def words(text, recipe="default", watch=(), **settings):
        folder = write_files(home / "texts", {"a.txt": text, "b.txt": "other"})
        return (
            read(folder, recipe=recipe, watch=list(watch), settings={"min_document_words": 0} | settings).eras[0].words
        )

    return words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("गुणः हिन्दी। गुणः॥", ["गुणः", "हिन्दी", "गुणः"]),
        (unicodedata.normalize("NFD", "Guṇa") + " guṇa", ["guṇa", "guṇa"]),
        ("שָׁלוֹם עולם", ["שָׁלוֹם", "עולם"]),
        ("தமிழ் வணக்கம்", ["தமிழ்", "வணக்கம்"]),
        ("语言 变化。", ["语言", "变化"]),
        ("don't don’t 'quoted'", ["don't", "don't", "quoted"]),
        ("na\u00adtion, nation—state", ["nation", "nation", "state"]),
        ("STRASSE Straße", ["strasse", "strasse"]),
        ("The nation. A na-\ntion is well-\nknown.", ["the", "nation", "a", "nation", "is", "well-known"]),
    ],
)
def test_words_are_whole_in_any_script(words, text, expected):
    assert words(text) == Counter(expected)


@given(
    st.lists(
        st.tuples(st.text("abñж語", min_size=1, max_size=4), st.sampled_from([" ", ". ", "\n", ",", "\r\n\r\n"])),
        min_size=1,
    )
)
def test_every_word_is_counted_whatever_stands_between(words, pairs):
    assert words("".join(word + gap for word, gap in pairs)) == Counter(word for word, _ in pairs)


def test_a_line_of_any_length_loses_nothing(words):
    assert words("alpha beta gamma " * 150_000) == dict.fromkeys(["alpha", "beta", "gamma"], 150_000)


def test_tokenised_text_can_be_taken_as_it_is(words):
    assert set(words("attack_nn kfzRa kfzra .", tokens="given")) == {"attack_nn", "kfzRa", "kfzra", "."}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A line that is\nwrapped. Mr. Hale\nleft.", ["A line that is wrapped.", "Mr. Hale left."]),
        ("one a line\nno stops here\n", ["one a line", "no stops here"]),
        ("अथ योगः।इति॥ पुनः", ["अथ योगः।", "इति॥", "पुनः"]),
        ("我 来。你 去！", ["我 来。", "你 去！"]),
        ("A title\n\nIt cost 3.5 pounds.", ["A title", "It cost 3.5 pounds."]),
    ],
)
def test_sentences_end_where_a_reader_would_end_them(text, expected):
    assert split_sentences(text, one_per_line=False) == expected


def test_the_speeches_recipe_masks_before_it_lowercases(words):
    found = words("In 1987 we read John 3:16 [Applause] to Alma. We met Hope and Alma.", "speeches", watch=["hope"])
    assert (found["<year>"], found["<citation>"], found["<name>"], found["hope"], found["we"]) == (1, 2, 2, 1, 2)
    assert not {"alma", "john", "applause", "1987"} & found.keys()


def test_listed_names_and_patterns_are_masked(words):
    found = words(
        "The Daily News gave Smith's smith news, ref #12", mask_names=["Daily News", "Smith"], mask_patterns=r"#\d+"
    )
    assert found == {"the": 1, "<name>": 2, "gave": 1, "smith": 1, "news": 1, "ref": 1, "<masked>": 1}


def test_spellings_and_phrases_merge(words):
    found = words(
        "Can not, cannot; colour color New York", merge=["can not=cannot", "colour=color", "new york=new york"]
    )
    assert found == {"cannot": 2, "color": 2, "new_york": 1}


def test_inspect_points_out_frequent_tags(home):
    folder = write_files(home / "texts", {"a.txt": "Yes. [Applause] " * 4, "b.txt": "No [sic]."})
    assert read(folder).tags == {"[Applause]": 4}


@pytest.mark.parametrize(
    "text", ["我们今天研究词义的变化。这是一个很长的句子。", "词" * 1001], ids=["clauses", "endless"]
)
def test_text_that_is_not_words_is_refused(words, text):
    with pytest.raises(SemdriftError, match="no spaces"):
        words(text)


def test_an_overlong_word_is_skipped_and_its_document_named(home):
    found = read(write_files(home / "texts", {"a/1.txt": "x", "a/2.txt": f"See {'q' * 1001} now.", "b/1.txt": "y"}))
    assert found.eras[0].words == {"x": 1, "see": 1, "now": 1}
    assert found.notes[-1] == "Words of over 1,000 characters are skipped, in a/2.txt."


WRITTEN = {
    "saṁsāra": ["saṃsāra"],
    "Can not": ["cannot"],
    "1987": ["<year>"],
    "Daily News": ["<name>"],
    "{cat}": [],
    "cat": ["cat"],
    "Straße": ["strasse"],
    "q" * 1001: [],
}


@given(st.lists(st.tuples(st.sampled_from(list(WRITTEN)), st.sampled_from([" ", ", ", " (", "—"]))))
def test_every_token_is_traced_to_its_own_characters(pairs):
    changes = {"respell": "ṁ=ṃ", "merge": "can not=cannot", "mask_names": "Daily News", "drop_patterns": "{.*?}"}
    tokeniser = Tokeniser(changed(Recipe(), changes | {"mask_years": True}), ())
    sentence, expected = "", []
    for written, gap in pairs:
        expected += [(len(sentence), len(sentence) + len(written)) for _ in WRITTEN[written]]
        sentence += written + gap
    assert tokeniser.locate(sentence) == expected
    assert tokeniser.encode([sentence])[1].tolist() == [len(expected)]
