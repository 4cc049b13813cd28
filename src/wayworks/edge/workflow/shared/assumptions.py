"""The model's assumptions, in words."""

from wayworks.edge.settings import Scenario


def describe_model(scenario: Scenario) -> list[str]:
    """What every command assumes of the radio, of energy and of the objective."""
    radio, capped = scenario.radio, "total" if scenario.tasks.energy_of == "total" else "device's"
    return [
        "Path loss is 126 + 35·log10(km) dB, from at least 10 m, unless it is measured. Cells do not "
        "interfere.",
        f"Devices send at {radio.power_dbm:g} dBm over noise of {radio.noise_dbm_hz:g} dBm/Hz, and wait at "
        f"{radio.waiting_w:g} W. Results come back after the node's latency, if it has one.",
        f"Energy caps are on the {capped} energy. Total energy adds {radio.server_w:g} W for the server "
        "while a task runs.",
        "The solver seeks the fewest late tasks, then the fewest over their energy cap, then the least mean "
        "delay.",
        f"A unit of price weighs as {scenario.cost_weight_s:g} s of delay: see cost_weight_s.",
    ]
