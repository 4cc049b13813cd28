"""Reading the tables of one slot, and deciding it."""

import polars as pl

from wayworks.common.tables import check_names, shared_by_tables
from wayworks.edge.network.columns import LOSS_COLUMNS
from wayworks.edge.network.tables import NODE_TABLE, TASK_TABLE, read_losses, read_nodes, read_tasks, slot_of
from wayworks.edge.options import DecideOptions
from wayworks.edge.results import Decisions
from wayworks.edge.solver import Timer
from wayworks.edge.workflow.shared.assumptions import describe_model
from wayworks.edge.workflow.shared.one_slot import decide_slot, node_loads, open_settings


def run_decision(options: DecideOptions) -> Decisions:
    (settings, decider), losses = open_settings(options), options.losses
    check_names(
        options.reading.columns, (*NODE_TABLE, *TASK_TABLE, *(() if losses is None else LOSS_COLUMNS))
    )
    with shared_by_tables(options.reading) as reading:
        network, work = read_nodes(options.nodes, reading, settings.nodes), read_tasks(options.tasks, reading)
        links = None if losses is None else read_losses(losses, reading, work.rows, network.rows)
    listings = [each for each in (network, work, links) if each]
    slot, places = slot_of(network.rows, work.rows, links.rows.rows() if links else [], settings)
    _, columns, figures = decide_slot(
        slot, work.rows["id"].to_list(), network.rows, decider, Timer.of(options.time_limit)
    )
    decisions = pl.DataFrame(columns, schema_overrides={"node": pl.String})
    assumptions = {
        "Model": describe_model(settings),
        "Tables": [note for each in listings for note in each.notes] or ["Every row and column is used."],
    }
    return Decisions(
        decisions=decisions,
        loads=node_loads(network.rows, decisions),
        places=places,
        summary=figures
        | {
            "seed": options.seed,
            "cautions": [text for each in listings for text in each.cautions],
            "assumptions": assumptions,
        },
        inputs=options.files,
    )
