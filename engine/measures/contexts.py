"""The company that a word keeps, as a vector."""

import numpy as np

_SMOOTHING = 1e-3


def context_weights(counts: np.ndarray, total: float) -> np.ndarray:
    """a / (a + frequency), which quietens frequent words (Arora, Liang and Ma 2017)."""
    return (_SMOOTHING / (_SMOOTHING + counts / total)).astype(np.float32)
