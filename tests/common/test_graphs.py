import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wayworks.common.graphs import hops

NODES = st.integers(0, 6)


@given(st.lists(NODES, max_size=2), st.lists(st.tuples(NODES, NODES), max_size=12), st.booleans())
def test_hops_are_the_least_power_of_the_adjacency_matrix_that_joins_two_nodes(starts, edges, directed):
    joined = np.zeros((7, 7), int)
    for one, other in edges:
        joined[one, other] = 1
        joined[other, one] |= not directed
    reached = np.array([np.linalg.matrix_power(joined, power)[starts].any(axis=0) for power in range(7)])
    expected = {node: reached[:, node].argmax() for node in range(7) if reached[:, node].any()}
    assert hops(starts, edges, directed=directed) == expected
