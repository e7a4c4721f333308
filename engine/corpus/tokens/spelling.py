"""How a written form becomes a word, the same way for the corpus and for what a user types."""

import unicodedata
from functools import lru_cache

from ...plan.recipe import Recipe, pairs

MASKS = NAME, YEAR, CITATION, PATTERN = "<name>", "<year>", "<citation>", "<masked>"
INVISIBLE = "\u00ad\u2060\ufeff\u200e\u200f"  # soft hyphen, word joiner, byte-order mark, direction marks

_UNIFORM = str.maketrans("’‘ʼ‐‑", "'''--", INVISIBLE)
_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "’": "'"})


class Speller:
    def __init__(self, recipe: Recipe) -> None:
        self._given, self._case = recipe.tokens == "given", recipe.case
        self._respellings = pairs(recipe.respell)
        self.merges = {self.plain(old): self.plain(new).replace(" ", "_") for old, new in pairs(recipe.merge).items()}

    def plain(self, form: str) -> str:
        """Without merges."""
        if self._given:
            return unicodedata.normalize("NFC", form)
        form = form.casefold() if self._case == "fold" else form.lower() if self._case == "lower" else form
        return form if form.isascii() else unicodedata.normalize("NFC", form.translate(_UNIFORM))

    def respelled(self, text: str) -> str:
        for old, new in self._respellings.items():
            text = text.replace(old, new)
        return text

    def of_token(self, form: str) -> str:
        """For a form from a sentence that has been respelled."""
        word = self.plain(form)
        return self.merges.get(word, word)

    def __call__(self, typed: str) -> str:
        return self.of_token(self.respelled(unicodedata.normalize("NFC", typed.strip())))


def is_lexical(word: str) -> bool:
    """Masks, numbers and punctuation serve as context, but are never ranked, aligned on or shown as neighbours."""
    return word not in MASKS and any(map(str.isalpha, word))


@lru_cache(maxsize=4096)
def search_key(word: str) -> str:
    """Blind to case and diacritics."""
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).translate(_STROKES)
