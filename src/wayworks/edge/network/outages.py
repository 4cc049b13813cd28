"""When each node is down."""

import numpy as np

from wayworks.common.errors import InputError, quoted, suggestion
from wayworks.edge.network.columns import row_finder
from wayworks.edge.network.world import World
from wayworks.edge.settings import MAX_SIMULATED

_AFTERMATH_S = 1000  # outages are drawn for twice the span and this much more, while the last tasks end


def draw_outages(world: World, span_s: float, seed: int) -> np.ndarray:
    """Rows of a node, a start and an end. Each node fails and recovers as a two-state Markov process.

    Planned outages of nodes that a sweep has left out are dropped.
    """
    outages, find = world.scenario.outages, row_finder(world.nodes["id"])
    planned = [
        (row, each.start_s, each.end_s) for each in outages.planned if (row := find(each.node)) is not None
    ]
    rows = [np.array(planned, float).reshape(-1, 3)]
    expected = (2 * span_s + _AFTERMATH_S) * outages.share / outages.mean_s
    if expected * world.nodes.height > MAX_SIMULATED:
        raise InputError(
            f"That is over the limit of {MAX_SIMULATED:,} outages. Raise mean_s under [outages]."
        )
    for node in range(world.nodes.height if outages.share else 0):
        rng, count = np.random.default_rng([seed, 3, node]), int(expected + 6 * expected**0.5 + 6)
        starts_down = rng.random() < outages.share
        spells = rng.exponential([outages.mean_s * (1 / outages.share - 1), outages.mean_s], (count, 2))
        spells[0, 0] *= not starts_down
        rows.append(np.column_stack([np.full(count, node), spells.cumsum().reshape(count, 2)]))
    return np.concatenate(rows)


def down_shares(outages: np.ndarray, nodes: int, span_s: float) -> np.ndarray:
    """Of the span, for each node. Outages may overlap."""
    node, start, end = outages[np.lexsort((outages[:, 1], outages[:, 0]))].T
    start, end = (np.minimum(each, span_s) + node * span_s for each in (start, end))
    covered = np.maximum.accumulate(np.append(0, end))[:-1]
    return np.bincount(node.astype(int), np.maximum(end - np.maximum(start, covered), 0), nodes) / span_s


def check_outages(world: World) -> None:
    """Refuse a planned outage of a node that is not there."""
    find = row_finder(world.nodes["id"])
    for outage in world.scenario.outages.planned:
        if find(outage.node) is None:
            raise InputError(
                f"An outage is planned for {quoted(outage.node)}, which is no node. "
                f"{suggestion(outage.node, world.nodes['id'])}"
            )
