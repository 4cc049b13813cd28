"""A floor plan as it is worked out, step by step."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from shapely import Polygon

from wayworks.common.graphs import hops
from wayworks.terminal.floors.notes import Notes
from wayworks.terminal.layout import polygons
from wayworks.terminal.layout.facilities import Point
from wayworks.terminal.layout.zones import Area, ZoneKind


@dataclass(eq=False, kw_only=True)
class Space:
    """A zone to be."""

    name: str
    shape: Polygon  # as drawn, less its holes
    outline: Polygon  # as written
    level: int
    floor_m2: float
    source: str = ""  # its feature's name
    role: str | None = None
    area: Area | None = None
    kind: ZoneKind | None = None
    remark: str = ""


@dataclass(eq=False, kw_only=True)
class Site:
    """A facility to be."""

    name: str
    role: str
    space: Space
    position: Point | None = None
    capacity: int | None = None
    remark: str = ""

    @property
    def point(self) -> Point:
        return self.position or polygons.middle(self.space.outline)


@dataclass(eq=False)
class Link:
    """A walkway to be. If it is one way, that is from the first space."""

    spaces: tuple[Space, Space]
    position: Point
    one_way: bool = False
    remark: str = ""


@dataclass
class Plan:
    spaces: list[Space] = field(default_factory=list)
    sites: list[Site] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    guessed: Notes = field(default_factory=Notes)
    to_fill_in: Notes = field(default_factory=Notes)

    @property
    def halls(self) -> list[Space]:
        """All of landside but the checkpoints."""
        return [space for space in self.within("landside") if space.role != "security"]

    def sites_of(self, role: str) -> list[Site]:
        return [site for site in self.sites if site.role == role]

    def holding(self, role: str) -> list[Space]:
        return list(dict.fromkeys(site.space for site in self.sites_of(role)))

    def within(self, *areas: Area) -> list[Space]:
        return [space for space in self.spaces if space.area in areas]

    def neighbours(self, space: Space) -> list[Space]:
        return [
            each for link in self.links if space in link.spaces for each in link.spaces if each is not space
        ]

    def onward(self, spaces: list[Space]) -> set[Space]:
        """Where one can walk from these, without passing security."""
        steps = [link.spaces for link in self.links if link.spaces[0].area != "landside" or not link.one_way]
        steps += [link.spaces[::-1] for link in self.links if not link.one_way]
        return set(hops(spaces, steps))

    def groups(self, spaces: list[Space]) -> list[list[Space]]:
        """These spaces, by which of them links join without passing through any other."""
        group_of = {space: [space] for space in spaces}
        for one, other in (link.spaces for link in self.links):
            if one in group_of and other in group_of and group_of[one] is not group_of[other]:
                merged = group_of[one] + group_of[other]
                group_of.update(dict.fromkeys(merged, merged))
        return list({id(group): group for group in group_of.values()}.values())


def name_apart(entries: Iterable[Space | Site]) -> None:
    """Number those that share a name."""
    entries = list(entries)
    taken, numbers = Counter(entry.name for entry in entries), Counter[str]()
    for entry in [entry for entry in entries if taken[entry.name] > 1]:
        shared = entry.name
        while entry.name in taken:
            numbers[shared] += 1
            entry.name = f"{shared} {numbers[shared]}"
        taken[entry.name] = 1
