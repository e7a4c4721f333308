"""Whether eras follow one another, or are groups that live side by side."""

import numpy as np


def middle_half(years: np.ndarray, tokens: np.ndarray) -> tuple[int, int]:
    """The years in which a quarter and three quarters of the text have passed. `years` are in rising order."""
    passed = np.cumsum(tokens)
    first, last = years[np.searchsorted(passed, [passed[-1] / 4, 3 * passed[-1] / 4])].tolist()
    return first, last


def are_side_by_side(first: tuple[int, int], second: tuple[int, int]) -> bool:
    """Whether two eras' middle halves overlap."""
    return first[0] <= second[1] and second[0] <= first[1]
