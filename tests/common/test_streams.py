import itertools

import numpy as np
from numba import from_dtype, njit

from wayworks.common.streams import random_bits, random_bits_at
from wayworks.edge.solver import records as edge
from wayworks.fleet.flight import records as fleet
from wayworks.terminal.demand import parties
from wayworks.terminal.engine import records as terminal


def test_both_kinds_of_stream_are_splitmix64():
    draw = njit(lambda owners, streams: (random_bits(owners[0]), random_bits_at(streams, 0)))
    owners, streams = np.zeros(1, parties.PARTY), np.zeros(1, np.uint64)
    for published in (0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F):
        assert draw(owners, streams) == (published, published)


def test_no_record_passes_for_another():
    """Numba warns if one's fields begin another's, once a program has compiled a step for both."""
    values = [value for module in (edge, fleet, parties, terminal) for value in vars(module).values()]
    kinds = {from_dtype(value) for value in values if isinstance(value, np.dtype) and value.names}
    assert len(kinds) > 5
    for one, other in itertools.permutations(kinds, 2):
        assert one.can_convert_to(None, other) is None
