"""SciPy's graph search, for graphs whose nodes are names or objects."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

Node = TypeVar("Node", bound=Hashable)


def hops(
    starts: Iterable[Node], edges: Iterable[Iterable[Node]], *, directed: bool = True
) -> dict[Node, int]:
    """Each node that can be reached from any of `starts`, and by how few edges."""
    numbers: dict[Node, int] = {}
    origins = [numbers.setdefault(node, len(numbers)) for node in starts]
    ends = np.array([numbers.setdefault(node, len(numbers)) for edge in edges for node in edge], np.int32)
    if not origins:
        return {}
    graph = csr_array((np.ones(len(ends) // 2), (ends[::2], ends[1::2])), shape=(len(numbers),) * 2)
    found = dijkstra(graph, directed, origins, unweighted=True, min_only=True)
    return {node: int(count) for node, count in zip(numbers, found, strict=True) if np.isfinite(count)}
