"""How far a word drifts when nothing changed (the control of Dubossarsky, Weinshall and Grossman 2017)."""

import numpy as np

VERDICTS: tuple[str, ...] = ("moved", "slight", "noise", "untested")
MOVED, SLIGHT, NOISE, UNTESTED = range(4)

ALPHA = 0.05
BAND = 2.33  # standard deviations: 1% of a normal curve lies above


def noise_floor(
    control_counts: np.ndarray, control_drift: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The floor and the top of the noise band at `counts`. Each count is a word's smaller one in the two eras.

    log(control drift) is fitted as a quadratic f in log(count), with counts clamped between the control's minimum
    and 99th percentile. floor = exp(f), and band = exp(f + 2.33 × the residuals' standard deviation).
    """
    low, high = control_counts.min(), np.percentile(control_counts, 99)

    def powers(some: np.ndarray) -> np.ndarray:
        return np.vander(np.log(np.clip(some, low, high) / low), 3)

    observed = np.log(np.maximum(control_drift, 1e-9, dtype=np.float64))
    fit = np.linalg.lstsq(powers(control_counts), observed)[0]
    deviation = (observed - powers(control_counts) @ fit).std()
    floor = np.exp(powers(counts) @ fit)
    return floor, floor * np.exp(BAND * deviation)


def excess(drift: np.ndarray, floor: np.ndarray) -> np.ndarray:
    """drift − the noise floor."""
    return drift - floor


def verdicts(drift: np.ndarray, band: np.ndarray, q: np.ndarray) -> np.ndarray:
    """moved: q ≤ .05 and drift above the band. slight: q ≤ .05 only. noise: q > .05. untested: no q."""
    return np.select([np.isnan(q), q > ALPHA, drift > band], [UNTESTED, NOISE, MOVED], SLIGHT)
