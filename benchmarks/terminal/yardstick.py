"""One SimPy run, to set beside the terminal's speeds."""

from benchmarks.measuring import seconds
from benchmarks.terminal.simpy_terminal import TerminalModel
from wayworks.terminal import Behaviour, example
from wayworks.terminal.layout.format1 import Format1


def simpy_run(seed: int) -> tuple[float, int]:
    """The seconds and events of one run of the example, without building the model."""
    model = TerminalModel(
        Format1.load(example.TERMINAL), example.SCHEDULE, Behaviour.built_in().probabilities, seed
    )
    return seconds(model.run), model.events
