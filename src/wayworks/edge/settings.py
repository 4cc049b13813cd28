"""The scenario file: a network, its tasks, and what changes over time."""

from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from wayworks.common.settings import Lowered, ScenarioFile, Settings, format_version
from wayworks.edge.model import Powers

MAX_TASKS, MAX_NODES, MAX_PAIRS = 100_000, 10_000, 50_000_000  # in one slot
MAX_SIMULATED, MAX_SLOTS = 5_000_000, 1_000_000  # tasks, and slots
LIMITS = {  # the least and the most, in files and requests alike
    "data_mbit": (1e-6, 1e6),
    "megacycles": (1e-3, 1e8),
    "cpu_ghz": (1e-3, 1e5),
    "bandwidth_mhz": (1e-3, 1e5),
    "deadline_s": (1e-6, 1e6),
    "energy_j": (1e-9, 1e9),
    "latency_s": (0, 1e4),
    "price": (0, 1e9),
    "loss_db": (20, 300),
    "x_m": (-1e8, 1e8),
    "y_m": (-1e8, 1e8),
    "latitude": (-90, 90),
    "longitude": (-180, 360),
}
USUAL_BANDWIDTH_MHZ, USUAL_CPU_GHZ, USUAL_SLOT_S = 8.0, 9.0, 3.0


def within(name: str) -> object:
    """The limits of the table column of this name, for a key that means the same."""
    return Field(ge=LIMITS[name][0], le=LIMITS[name][1])


def _ordered(span: tuple[float, float]) -> tuple[float, float]:
    if span[0] > span[1]:
        raise ValueError("the least is more than the most. Write [least, most], or one number.")
    return span


Data = Annotated[float, within("data_mbit")]
Cycles = Annotated[float, within("megacycles")]
Cpu = Annotated[float, within("cpu_ghz")]
Bandwidth = Annotated[float, within("bandwidth_mhz")]
Deadline = Annotated[float, within("deadline_s")]
Energy = Annotated[float, within("energy_j")]
Latency = Annotated[float, within("latency_s")]
Price = Annotated[float, within("price")]
Watts = Annotated[float, Field(ge=1e-6, le=1e4)]
Share = Annotated[float, Field(ge=0, le=1)]
_ONE_OR_TWO = BeforeValidator(lambda given: given if isinstance(given, list | tuple) else (given, given))
_ORDERED = AfterValidator(_ordered)


class Radio(Settings):
    power_dbm: Annotated[float, Field(ge=-30, le=60)] = 25
    noise_dbm_hz: Annotated[float, Field(ge=-200, le=-100)] = -160
    waiting_w: Watts = 0.02
    server_w: Watts = 5

    @property
    def signal_mhz(self) -> float:
        """With no path loss."""
        return 10 ** ((self.power_dbm - self.noise_dbm_hz) / 10) / 1e6


class NodeSettings(Settings):
    file: Path | None = None
    count: Annotated[int | None, Field(ge=0, le=MAX_NODES)] = None
    bandwidth_mhz: Bandwidth = USUAL_BANDWIDTH_MHZ
    cpu_ghz: Cpu = USUAL_CPU_GHZ
    latency_s: Latency = 0
    price: Price = 0
    sharing: Annotated[Literal["solved", "equal", "fcfs", "reserved"] | None, Lowered] = None


class Cloud(Settings):
    latency_s: Latency = 0.05
    backhaul_mbps: Annotated[float, Field(ge=1e-3, le=1e9)] = 100
    cpu_ghz: Cpu = 20
    price: Price = 0


class DeviceSettings(Settings):
    file: Path | None = None
    count: Annotated[int | None, Field(ge=1, le=MAX_TASKS)] = None
    cpu_ghz: Annotated[tuple[Cpu, Cpu], _ONE_OR_TWO, _ORDERED] = (0.5, 1.5)
    speed_mps: Annotated[float, Field(ge=0, le=200)] = 0
    energy_budget_j: Energy | None = None


class TaskSettings(Settings):
    data_mbit: Annotated[tuple[Data, Data], _ONE_OR_TWO, _ORDERED] = (15, 95)
    megacycles: Annotated[tuple[Cycles, Cycles], _ONE_OR_TWO, _ORDERED] = (1000, 4000)
    deadline_s: Deadline | None = None
    energy_j: Energy | None = None
    energy_of: Annotated[Literal["device", "total"], Lowered] = "device"
    rate_per_s: Annotated[float | None, Field(gt=0, le=1e7)] = None
    chance: Annotated[float, Field(gt=0, le=1)] = 1
    trace: Path | None = None
    size_column: str | None = None

    @model_validator(mode="after")
    def _sizes_need_a_trace(self) -> Self:
        if self.size_column and not self.trace:
            raise ValueError("size_column is a column of the trace. Add trace, or remove it.")
        if self.rate_per_s and (self.trace or self.chance < 1):
            raise ValueError("rate_per_s says how tasks come, and so does a trace or a chance. Keep one.")
        return self


class Bursts(Settings):
    factor: Annotated[float, Field(ge=1, le=1e4)] = 5
    share: Annotated[float, Field(ge=1e-4, le=0.9)] = 0.2
    mean_s: Annotated[float, Field(ge=1e-3, le=1e7)] = 10


class Fading(Settings):
    rayleigh: bool = False
    shadowing_db: Annotated[float, Field(ge=0, le=30)] = 0


class Outage(Settings):
    node: str
    start_s: Annotated[float, Field(ge=0)]
    end_s: float

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if self.end_s <= self.start_s:
            raise ValueError("it ends before it starts. Make end_s more than start_s.")
        return self


class Outages(Settings):
    share: Annotated[float, Field(ge=0, le=0.9)] = 0
    mean_s: Annotated[float, Field(gt=0, le=1e7)] = 60
    planned: tuple[Outage, ...] = ()
    retry_s: Annotated[float, Field(ge=0, le=1e5)] = 0
    retries: Annotated[int, Field(ge=0, le=1000)] = 3


class Sweep(Settings):
    over: Annotated[Literal["nodes", "capacity", "bandwidth", "cpu"], Lowered] = "nodes"
    values: Annotated[tuple[Annotated[float, Field(ge=0, le=MAX_NODES)], ...], Field(max_length=100)] = ()
    late_target: Share = 0.05
    seeds: Annotated[int, Field(ge=2, le=100)] = 5

    @model_validator(mode="after")
    def _nodes_are_whole(self) -> Self:
        if self.over == "nodes" and not all(float(each).is_integer() for each in self.values):
            raise ValueError("a count of nodes is a whole number. Correct the values.")
        return self


class Scenario(ScenarioFile):
    """With nothing given, it is the paper's network with no deadlines."""

    format: Annotated[int, format_version(1)] = 1
    slots: Annotated[int | None, Field(ge=1, le=MAX_SLOTS)] = None
    duration_s: Annotated[float | None, Field(gt=0, le=1e9)] = None
    slot_s: Annotated[float | None, Field(ge=1e-3, le=1e5)] = None
    cost_weight_s: Annotated[float, Field(ge=0, le=1e9)] = 0
    area_m: Annotated[float, Field(ge=1, le=1e6)] = 500
    nodes: NodeSettings = NodeSettings()
    devices: DeviceSettings = DeviceSettings()
    tasks: TaskSettings = TaskSettings()
    bursts: Bursts | None = None
    cloud: Cloud | None = None
    radio: Radio = Radio()
    fading: Fading = Fading()
    outages: Outages = Outages()
    sweep: Sweep | None = None

    FILES: ClassVar = (("nodes", "file"), ("devices", "file"), ("tasks", "trace"))

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.slots and self.duration_s:
            raise ValueError("slots and duration_s both say how long to run. Keep one.")
        if self.bursts and not self.tasks.rate_per_s:
            raise ValueError("bursts vary a rate. Add rate_per_s under [tasks], or remove [bursts].")
        if self.nodes.sharing == "reserved" and (self.cloud or not self.is_synchronised):
            raise ValueError(
                "shares are reserved only in the paper's slots, with no cloud, rate or trace. Remove sharing."
            )
        return self

    @property
    def is_synchronised(self) -> bool:
        """Whether tasks come all at once, at the start of each slot."""
        return not (self.tasks.trace or self.tasks.rate_per_s)

    @property
    def period_s(self) -> float:
        """Of the slots that tasks come in, that budgets count by, and that results are summed up by."""
        return float(self.slot_s or USUAL_SLOT_S)

    @property
    def powers(self) -> Powers:
        radio, is_capped = self.radio, self.tasks.energy_of == "total"
        watts = (
            10 ** (radio.power_dbm / 10) / 1000,
            radio.waiting_w,
            radio.server_w,
            is_capped * radio.server_w,
        )
        return Powers(*map(float, watts))

    def with_devices(self, count: int | None) -> Self:
        return self if count is None else self.changed("devices", count=count)
