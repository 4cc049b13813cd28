"""Random streams for kernels: any record with a 64-bit `stream` field carries its own.

The generator is SplitMix64 (Steele, Lea and Flood, 2014), whose every state is a good seed.
"""

import numpy as np

from wayworks.common.compiled import Record, step

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@step
def _scrambled(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@step
def branch(stream: np.uint64, label: int | np.uint64) -> np.uint64:
    """A new stream that depends only on its parent and a label."""
    return _scrambled(_scrambled(stream + _GOLDEN) ^ np.uint64(label))


@step
def random_bits(owner: Record) -> np.uint64:
    """The next 64 bits of the owner's stream."""
    owner.stream += _GOLDEN
    return _scrambled(owner.stream)


@step
def random_bits_at(streams: np.ndarray, index: int) -> np.uint64:
    """The same for a stream with no owner. A record of it alone would pass, in Numba, for any other owner."""
    streams[index] += _GOLDEN
    return _scrambled(streams[index])


@step
def fraction(bits: np.uint64, quarter: int) -> float:
    """One of the four uniform numbers in (0, 1) that 64 bits hold, at 16 bits each."""
    return (np.uint16(bits >> np.uint64(16 * quarter)) + 0.5) / 65536.0


@step
def first_above(cumulative: np.ndarray, value: float) -> int:
    """The entry of some added-up shares in which a value falls."""
    index = 0
    while index < len(cumulative) - 1 and cumulative[index] < value:
        index += 1
    return index


@step
def pick(table: np.ndarray, share: float) -> float:
    """The entry that lies a given share of the way through a table of quantiles."""
    return table[np.uint32(share * len(table))]
