"""What many runs say together: means, bands and percentiles."""

import numpy as np

SERVED_SHARE = 0.95  # the service level for waits is about this share of passengers


def with_band(
    name: str, by_run: np.ndarray, mean: np.ndarray | None = None, unit: str = ""
) -> dict[str, np.ndarray]:
    """The mean over the first axis, and the 10th and 90th percentiles, widened where they would miss it."""
    mean = by_run.mean(axis=0) if mean is None else mean
    low, high = np.quantile(by_run, (0.1, 0.9), axis=0, method="hazen")  # as the runs' levels are spaced
    return {
        f"{name}{unit}": mean,
        f"{name}_p10{unit}": np.minimum(low, mean),
        f"{name}_p90{unit}": np.maximum(high, mean),
    }


def wait_percentile_s(histograms: np.ndarray, share: float = SERVED_SHARE) -> np.ndarray:
    """The wait that a share of people do not exceed. Bin k of the last axis holds k**2 to k**2 + 2k seconds."""
    up_to = histograms.cumsum(axis=-1)
    rank = share * up_to[..., -1:]
    bins = (up_to < rank).sum(axis=-1, keepdims=True)
    inside = np.take_along_axis(histograms, bins, axis=-1)
    into = 1 - (np.take_along_axis(up_to, bins, axis=-1) - rank) / np.maximum(inside, 1)
    return (bins**2 + 2 * bins * into)[..., 0]
