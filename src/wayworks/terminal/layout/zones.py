"""The floor: zones, and the walkways between them."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from wayworks.common.settings import Settings
from wayworks.terminal.layout import geometry
from wayworks.terminal.layout.facilities import Name, Point

Area = Literal["landside", "airside", "arrivals"]
ZoneKind = Literal["hall", "checkin", "security", "concourse", "gates", "arrivals"]
Length = Annotated[float, Field(gt=0, le=20_000)]

_USUAL_KINDS: dict[Area, ZoneKind] = {"landside": "hall", "airside": "concourse", "arrivals": "arrivals"}


class Zone(Settings):
    """A rectangle or a polygon of floor. Its `kind` chooses the service level for space."""

    name: Name
    area: Area
    kind: ZoneKind | None = None
    corner: Point | None = None
    size: tuple[Length, Length] | None = None
    polygon: Annotated[tuple[Point, ...], Field(min_length=3, max_length=geometry.MAX_CORNERS)] | None = None
    level: Annotated[int, Field(ge=-20, le=20)] = 0
    area_m2: Annotated[float, Field(ge=1)] | None = None

    @property
    def use(self) -> ZoneKind:
        return self.kind or _USUAL_KINDS[self.area]

    @property
    def outline(self) -> geometry.Outline:
        if self.corner and self.size:
            return geometry.rectangle(self.corner, self.size)
        return self.polygon or ()

    @property
    def floor_m2(self) -> float:
        """The floor that people can use."""
        return self.area_m2 or geometry.area_m2(self.outline)

    @property
    def centre(self) -> Point:
        return geometry.centre(self.outline)

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        if (self.corner is None, self.size is None) != (self.polygon is not None,) * 2:
            raise ValueError("give either its corner and size, or its polygon.")
        geometry.check(self.outline)
        return self


class Walkway(Settings):
    """A way between two zones. With no position, it is where they meet."""

    between: tuple[Name, Name]
    position: Point | None = None
    extra_m: Annotated[float, Field(ge=0, le=5000)] = 0
    one_way: bool = False
