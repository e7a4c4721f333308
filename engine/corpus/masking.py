"""Changes to a sentence before it is cut into words: respelling, dropping, masking and merging phrases."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial

import regex

from ...cache.errors import UsageError
from ..plan.recipe import Recipe, pairs
from .spelling import CITATION, NAME, PATTERN, YEAR, Speller

_BEFORE, _AFTER = r"(?<![\w\p{M}])", r"(?![\w\p{M}])"
_YEARS = rf"[12](?<![\w$£€].|\d[.,].)(?:(?<=1)\d{{3}}|(?<=2)0\d\d)(?:['’]?s)?(?:[-–]\d{{2,4}})?{_AFTER}(?![.,]\d)"
_VERSE = r"(?:\b[1-3] )?\p{Lu}[\p{L}\p{M}&]*\.? \d+:\d+(?:[-–,:]\d+)*(?! ?[ap]\.?m\b)"
_NOTE = r"\[[^\[\]]{0,200}\]"


def _compile(pattern: str, flags: int = 0, **lists: Iterable[str]) -> "regex.Pattern[str]":
    try:
        return regex.compile(pattern, flags, **lists)  # pyright: ignore[reportArgumentType]
    except regex.error as error:
        raise UsageError(f"The pattern '{pattern}' is not a regular expression ({error}); mend it.") from None


class Masker:
    """Single-word names and merges are quicker to look up word by word, which the tokeniser does."""

    def __init__(self, recipe: Recipe, speller: Speller) -> None:
        self.masked = Counter[str]()
        self._steps: list[Callable[[str], str]] = []
        for old, new in pairs(recipe.respell).items():
            self._steps.append(lambda text, old=old, new=new: text.replace(old, new))
        self._steps += [partial(_compile(pattern).sub, " ") for pattern in recipe.drop_patterns]
        for pattern in recipe.mask_patterns:
            self._mask(_compile(pattern), PATTERN)
        if recipe.mask_citations:
            self._mask(_compile(_NOTE), CITATION, only_with="[")
            self._mask(_compile(_VERSE), CITATION, only_with=":")
        if names := [name for name in recipe.mask_names if not name.isalnum()]:
            self._mask(_compile(rf"{_BEFORE}\L<names>(?:['’]s)?{_AFTER}", names=names), NAME)
        if recipe.mask_years:
            self._mask(_compile(_YEARS), YEAR)
        if phrases := [phrase for phrase in speller.merges if " " in phrase]:
            spellings = [*phrases, *(phrase.replace("'", "’") for phrase in phrases)]
            found = _compile(rf"{_BEFORE}\L<phrases>{_AFTER}", regex.IGNORECASE, phrases=spellings)
            self._steps.append(partial(found.sub, lambda match: speller.merges.get(speller.plain(match[0]), match[0])))

    def _mask(self, pattern: "regex.Pattern[str]", mask: str, only_with: str = "") -> None:
        def replace(match: "regex.Match[str]") -> str:
            if not match[0]:
                return ""
            self.masked[match[0]] += 1
            return f" {mask} "

        self._steps.append(lambda text: pattern.sub(replace, text) if only_with in text else text)

    def __call__(self, sentences: list[str]) -> list[str]:
        for step in self._steps:
            sentences = list(map(step, sentences))
        return sentences
