"""Starting the server."""

from wayworks.common import serving
from wayworks.common.console import warn
from wayworks.common.tables import check_names
from wayworks.edge.network.tables import NODE_TABLE, read_nodes
from wayworks.edge.options import ServeOptions
from wayworks.edge.service.app import manager
from wayworks.edge.workflow.shared.one_slot import open_settings


def run_service(options: ServeOptions) -> None:
    (settings, decider), reading = open_settings(options), options.reading
    check_names(reading.columns, NODE_TABLE)
    listing = None if options.nodes is None else read_nodes(options.nodes, reading, settings.nodes)
    for caution in listing.cautions if listing else ():
        warn(caution)
    network = listing.rows if listing else None
    serving.serve(
        lambda token: manager(network, decider, settings, options.time_limit, token),
        host=options.host,
        port=options.port,
        token=options.token,
        page="docs",
    )
