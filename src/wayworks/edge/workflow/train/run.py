"""Choosing where a policy learns: on the paper's slots, or on the simulator."""

from dataclasses import replace

from wayworks.common.results import files_among
from wayworks.edge.network.outages import check_outages
from wayworks.edge.network.world import World
from wayworks.edge.options import TrainOptions
from wayworks.edge.results import Training
from wayworks.edge.settings import Scenario
from wayworks.edge.workflow.train.in_real_time import train_on_simulator
from wayworks.edge.workflow.train.on_slots import train_on_slots


def run_training(options: TrainOptions) -> Training:
    scenario = Scenario.opened(options.scenario)
    everywhere = World.of(scenario.with_devices(options.devices), options.reading)
    check_outages(everywhere)
    on_slots = (
        scenario.is_synchronised and not scenario.cloud and scenario.nodes.sharing in (None, "reserved")
    )
    result = (train_on_slots if on_slots else train_on_simulator)(everywhere.with_chosen_nodes(), options)
    return replace(result, inputs=(*options.files, *files_among(scenario.files)))
