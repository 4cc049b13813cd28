"""What a simulated scenario assumes, in words."""

from wayworks.common.errors import counted
from wayworks.edge.simulator import ENERGY_PRICE, Episode

_SHARINGS = {
    "solved": "A node's shares are solved again whenever a task comes or goes.",
    "equal": "A node's radio and CPU are each shared equally.",
    "fcfs": "A node's radio and CPU each serve one task at a time, first come, first served.",
    "reserved": "A slot's tasks are decided together, and keep their shares until they are done.",
}


def describe_scenario(episode: Episode) -> list[str]:
    """A sentence for each feature that the scenario uses."""
    world, scenario = episode.world, episode.world.scenario
    tasks, devices, outages, cloud = scenario.tasks, scenario.devices, scenario.outages, scenario.cloud
    sizes = "{:g}-{:g} Mbit and {:,g}-{:,g} megacycles".format(*tasks.data_mbit, *tasks.megacycles)
    nodes, bursts = counted(world.nodes.height, "node"), " in bursts" if scenario.bursts else ""
    sentences = [
        not scenario.nodes.file and f"The network is made up: {nodes} in a {scenario.area_m:,g} m square.",
        scenario.is_synchronised
        and f"Tasks are synthetic: each device has one of {sizes} in {tasks.chance:.0%} of slots of "
        f"{scenario.period_s:g} s.",
        tasks.rate_per_s
        and f"Tasks are synthetic: {tasks.rate_per_s:g} a second come at random{bursts}, of {sizes}.",
        tasks.trace
        and f"Arrivals are replayed. Where the trace does not say, devices are random and sizes {sizes}.",
        tasks.trace and tasks.chance < 1 and "The trace says when tasks come, so chance plays no part.",
        "A task's delay counts from its arrival. It waits for any that it depends on, and for its device.",
        _SHARINGS[episode.sharing],
        cloud
        and f"The cloud is reached through any node, over one backhaul of {cloud.backhaul_mbps:g} Mbit/s. "
        f"It adds {cloud.latency_s:g} s, and gives each task {cloud.cpu_ghz:g} GHz.",
        devices.speed_mps
        and f"Devices move at {devices.speed_mps:g} m/s, in straight lines that bounce off the area's edges.",
        (scenario.fading.rayleigh or scenario.fading.shadowing_db)
        and "Fading is drawn afresh for each task, and the manager knows it.",
        (outages.share or outages.planned)
        and f"A node that goes down loses its tasks, which start again after {outages.retry_s:g} s. One lost "
        f"{counted(outages.retries + 1, 'time')} stays on its device.",
        devices.energy_budget_j
        and f"Each joule that a device is over its budget makes a joule weigh {ENERGY_PRICE:g} s more.",
    ]
    return [each for each in sentences if isinstance(each, str)]
