"""The scenario file: vehicles, links, the leader and the controller."""

from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field, model_validator

from wayworks.common.settings import Lowered, ScenarioFile, Settings, format_version
from wayworks.fleet.choices import MAX_RUNS, ControllerName, NetworkName, PlantName

MAX_FOLLOWERS, MAX_GRAPHS, MAX_OBSTACLES = 20_000, 64, 64

Number = Annotated[float, Field(ge=-1e9, le=1e9)]
Positive = Annotated[float, Field(gt=0, le=1e9)]
NotNegative = Annotated[float, Field(ge=0, le=1e9)]
_ONE_OR_MANY = BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given])
Row = Annotated[tuple[Number, ...], _ONE_OR_MANY]
Matrix = tuple[Row, ...]
Indices = Annotated[tuple[Annotated[int, Field(ge=0)], ...], _ONE_OR_MANY, Field(max_length=3)]


class VehicleSettings(Settings):
    """Either `a` and `b`, or integrators in some `dimensions`, or a `unicycle`."""

    a: Annotated[Matrix, Field(min_length=1)] | None = None
    b: Matrix | None = None
    positions: Indices | None = None
    velocities: Indices | None = None
    dimensions: Annotated[int, Field(ge=1, le=3)] | None = None
    order: Annotated[int, Field(ge=1, le=2)] | None = None
    input_bound: Annotated[tuple[Positive, ...], _ONE_OR_MANY] | None = None
    reverse: bool | None = None
    unicycle: bool = False
    look_ahead_m: Positive | None = None
    lag_s: Annotated[float, Field(ge=0, le=100)] | None = None
    sine: Number = 0
    disturbance_sin: Row = (0,)
    disturbance_cos: Row = (0,)
    disturbance_rad_s: NotNegative = 1
    sensor_noise: Annotated[tuple[NotNegative, ...], _ONE_OR_MANY] = (0,)
    plant: Annotated[PlantName, Lowered] = "model"


class MoveSettings(Settings):
    """New places in the formation, from some time on."""

    time_s: Positive
    offsets: Annotated[Matrix, Field(min_length=1, max_length=MAX_FOLLOWERS)]


class FollowerSettings(Settings):
    count: Annotated[int, Field(ge=1, le=MAX_FOLLOWERS)] | None = None
    start: Annotated[Matrix, Field(min_length=1, max_length=MAX_FOLLOWERS)] | None = None
    start_spread: NotNegative = 0
    offsets: Annotated[Matrix, Field(min_length=1, max_length=MAX_FOLLOWERS)] | None = None
    ring_m: Positive | None = None
    moves: Annotated[tuple[MoveSettings, ...], Field(max_length=100)] = ()
    headway_s: Annotated[float, Field(gt=0, le=100)] | None = None


class LeaderSettings(Settings):
    position: Row = (0,)
    path: Path | None = None
    points: Annotated[Matrix, Field(min_length=2)] | None = None
    time_scale: Annotated[float, Field(ge=1e-3, le=1e3)] = 1
    repeat: bool = False
    smoothing_s: Annotated[float, Field(ge=0, le=100)] | None = None
    virtual: bool = False


class LinkSettings(Settings):
    graphs: Annotated[tuple[Matrix, ...], Field(min_length=1, max_length=MAX_GRAPHS)] | None = None
    random_trees: Annotated[int, Field(ge=1, le=MAX_GRAPHS)] | None = None
    transitions: Matrix | None = None
    first_mode: Annotated[int, Field(ge=1)] = 1
    delay_s: Annotated[float, Field(ge=0, le=100)] = 0
    loss: Annotated[float, Field(ge=0, lt=1)] = 0
    burst_s: NotNegative = 0
    rate_hz: Annotated[float, Field(ge=1e-3, le=1e9)] | None = None
    timeout_s: Positive | None = None


class CostSettings(Settings):
    state: Annotated[tuple[Positive, ...], _ONE_OR_MANY] = (1,)
    input: Annotated[tuple[Positive, ...], _ONE_OR_MANY] = (0.1,)


class ControllerSettings(Settings):
    name: Annotated[ControllerName, Lowered] = "lqr"
    relay: bool = True
    gains: Annotated[tuple[Annotated[Matrix, _ONE_OR_MANY], ...], Field(min_length=1)] | None = None
    network: Annotated[NetworkName, Lowered] = "recurrent"
    laplacian_cost: bool = False
    horizon: Annotated[int, Field(ge=2, le=5000)] = 100
    stop_below: NotNegative = 0.01
    event_threshold: Annotated[float, Field(ge=0, le=10)] = 0.1
    file: Path | None = None

    @model_validator(mode="before")
    @classmethod
    def _a_file_means_a_policy(cls, given: Any) -> Any:
        return {"name": "policy"} | given if isinstance(given, dict) and given.get("file") else given


class SeparationSettings(Settings):
    distance_m: Positive
    sensing_m: Positive | None = None
    margin_m: NotNegative | None = None


class ObstacleSettings(Settings):
    """A ball, a box, or a box with rounded edges. It is endless along the axes that `centre` leaves out."""

    centre: Annotated[Row, Field(min_length=1, max_length=3)]
    radius_m: NotNegative = 0
    size_m: Annotated[tuple[NotNegative, ...], _ONE_OR_MANY] = (0,)


class SafetySettings(Settings):
    floor_m: Number | None = None
    fence: Matrix | None = None
    obstacles: Annotated[tuple[ObstacleSettings, ...], Field(max_length=MAX_OBSTACLES)] = ()
    speed_limit: Positive | None = None
    margin_m: NotNegative | None = None


class RequirementSettings(Settings):
    peak_error: Positive | None = None
    in_formation: Annotated[float, Field(gt=0, le=1)] = 0.9
    settle_s: NotNegative | None = None
    collision_m: Positive | None = None
    reliability: Annotated[float, Field(ge=0.5, le=0.999)] = 0.95
    confidence: Annotated[float, Field(ge=0.6, le=0.9999)] = 0.95


class Scenario(ScenarioFile):
    """A scenario file. `docs/fleet/scenario.md` explains each key."""

    format: Annotated[int, format_version(1)] = 1
    duration_s: Annotated[float, Field(gt=0, le=1e6)] | None = None
    step_s: Annotated[float, Field(ge=1e-5, le=100)] = 0.01
    runs: Annotated[int | None, Field(ge=1, le=MAX_RUNS)] = None
    tolerance: Positive = 0.1
    vehicle: VehicleSettings
    followers: FollowerSettings = FollowerSettings()
    leader: LeaderSettings = LeaderSettings()
    links: LinkSettings
    cost: CostSettings = CostSettings()
    controller: ControllerSettings = ControllerSettings()
    separation: SeparationSettings | None = None
    safety: SafetySettings = SafetySettings()
    requirements: RequirementSettings = RequirementSettings()

    FILES: ClassVar = (("leader", "path"), ("controller", "file"))
