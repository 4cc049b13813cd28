"""What many runs say together: means, bands and percentiles."""

import numpy as np

SERVED_SHARE = 0.95  # the service level for waits is about this share of passengers


def with_band(name: str, by_run: np.ndarray) -> dict[str, np.ndarray]:
    """The mean over the runs, which are the first axis, and its band."""
    mean = np.asarray(by_run.mean(axis=0))
    low, high = band(by_run, around=mean)
    return {name: mean, f"{name}_p10": low, f"{name}_p90": high}


def band(by_run: np.ndarray, *, around: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The runs' 10th and 90th percentiles, widened where a rare event puts the mean outside them."""
    low, high = np.quantile(by_run, (0.1, 0.9), axis=0, method="hazen")  # as the runs' levels are spaced
    return np.minimum(low, around), np.maximum(high, around)


def band_of_waits(
    waited: np.ndarray, arrived: np.ndarray, *, around: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """As `band`, for mean waits. A run in which nobody came has no wait, and does not count."""
    waits = np.sort(np.where(arrived > 0, waited / np.maximum(arrived, 1), waited.max() + 1), axis=0)
    runs = (arrived > 0).sum(axis=0)
    ranks = (np.multiply.outer((0.1, 0.9), runs) - 0.5).clip(0, np.maximum(runs - 1, 0))
    below, above = (
        np.take_along_axis(waits, each(ranks).astype(int), axis=0) for each in (np.floor, np.ceil)
    )
    low, high = (below + ranks % 1 * (above - below)) * (runs > 0)
    return np.minimum(low, around), np.maximum(high, around)


def wait_percentile_s(histograms: np.ndarray, share: float = SERVED_SHARE) -> np.ndarray:
    """The wait that a share of people stay within. Bin k of the last axis is k**2 to k**2 + 2k seconds."""
    up_to = histograms.cumsum(axis=-1)
    rank = share * up_to[..., -1:]
    bins = (up_to < rank).sum(axis=-1, keepdims=True)
    inside = np.take_along_axis(histograms, bins, axis=-1)
    into = 1 - (np.take_along_axis(up_to, bins, axis=-1) - rank) / np.maximum(inside, 1)
    return (bins**2 + 2 * bins * into)[..., 0]
