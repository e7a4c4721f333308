"""All randomness starts from the recipe's seed and from what it is for."""

import numpy as np

from ..cache.fingerprint import fingerprint


def random_for(*parts: object) -> "np.random.Generator":  # in quotes, or opening a study would import numpy.random
    return np.random.default_rng(int(fingerprint(*parts), 16))
