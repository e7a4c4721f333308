"""Changes to a sentence before it is cut into words: respelling, dropping, masking and merging phrases."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

import regex

from ....errors import UsageError
from ...plan.recipe import Recipe, pairs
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


Span = tuple[int, int]


class _Step(NamedTuple):
    pattern: "regex.Pattern[str]"
    replacement: Callable[["regex.Match[str]"], str]
    only_with: str = ""  # text that any match holds, and that is quicker to look for


class Masker:
    """Single-word names and merges are quicker to look up word by word, which the tokeniser does."""

    def __init__(self, recipe: Recipe, speller: Speller) -> None:
        self.masked = Counter[str]()
        self._steps = [
            _Step(_compile(regex.escape(old)), lambda _, new=new: new, old)
            for old, new in pairs(recipe.respell).items()
        ]
        self._steps += [_Step(_compile(pattern), lambda _: " ") for pattern in recipe.drop_patterns]
        for pattern in recipe.mask_patterns:
            self._mask(_compile(pattern), PATTERN)
        if recipe.mask_citations:
            self._mask(_compile(_NOTE), CITATION, only_with="[")
            self._mask(_compile(_VERSE), CITATION, only_with=":")
        if names := [speller.respelled(name) for name in recipe.mask_names if not name.isalnum()]:
            self._mask(_compile(rf"{_BEFORE}\L<names>(?:['’]s)?{_AFTER}", names=names), NAME)
        if recipe.mask_years:
            self._mask(_compile(_YEARS), YEAR)
        if phrases := [phrase for phrase in speller.merges if " " in phrase]:
            spellings = [*phrases, *(phrase.replace("'", "’") for phrase in phrases)]
            found = _compile(rf"{_BEFORE}\L<phrases>{_AFTER}", regex.IGNORECASE, phrases=spellings)
            self._steps.append(_Step(found, lambda match: speller.merges.get(speller.plain(match[0]), match[0])))

    def _mask(self, pattern: "regex.Pattern[str]", mask: str, only_with: str = "") -> None:
        def replacement(match: "regex.Match[str]") -> str:
            if not match[0]:
                return ""
            self.masked[match[0]] += 1
            return f" {mask} "

        self._steps.append(_Step(pattern, replacement, only_with))

    def __call__(self, sentences: list[str]) -> list[str]:
        for pattern, replacement, only_with in self._steps:
            sentences = [pattern.sub(replacement, text) if only_with in text else text for text in sentences]
        return sentences

    def traced(self, sentence: str) -> tuple[str, list[Span]]:
        """The changed sentence, and for each of its characters, what it stands for in the sentence as written."""
        text, origins = sentence, [(place, place + 1) for place in range(len(sentence))]
        for pattern, replacement, only_with in self._steps:
            for match in reversed(list(pattern.finditer(text))) if only_with in text else []:
                start, end = match.span()
                new, replaced = replacement(match), origins[start:end] or [(0, 0)]
                text = text[:start] + new + text[end:]
                origins[start:end] = [(replaced[0][0], replaced[-1][1])] * len(new)
        return text, origins
