"""The steps from a floor plan to a terminal file, and their result."""

import os
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from wayworks.common.declared import verb
from wayworks.common.errors import InputError, counted
from wayworks.common.files import PathLike, Upload
from wayworks.common.results import write_starters
from wayworks.terminal.floors import controls, links, properties, spaces
from wayworks.terminal.floors.completion import complete
from wayworks.terminal.floors.features import read_features
from wayworks.terminal.floors.options import ImportOptions
from wayworks.terminal.floors.plan import Plan
from wayworks.terminal.floors.projection import in_metres
from wayworks.terminal.floors.sites import add_sites
from wayworks.terminal.floors.writing import terminal_text
from wayworks.terminal.layout import Terminal


@dataclass(frozen=True, kw_only=True)
class Draft:
    """A terminal file drafted from a floor plan. It loads as it stands, and is meant to be edited."""

    terminal: Terminal = field(repr=False)
    text: str = field(repr=False)
    """The file, with its comments."""
    guessed: list[str]
    to_fill_in: list[str]

    def save(self, folder: PathLike) -> Path:
        """Write `terminal.toml` there, unless there is one already."""
        return write_starters(folder, {"terminal.toml": self.text.encode()})[0]

    def __str__(self) -> str:
        zones, gates = self.terminal.zones, self.terminal.gates
        others = sum(len(facilities) for _, facilities in self.terminal.sections()) - len(gates)
        return "\n".join(
            [
                f"{counted(len(zones), 'zone')} on {counted(len({zone.level for zone in zones}), 'level')}, "
                f"{counted(len(self.terminal.walkways), 'walkway')}, {counted(len(gates), 'gate')} "
                f"and {counted(others, 'other place')}.",
                "\nGuessed:",
                *(f"- {line}" for line in self.guessed),
                "\nLeft to fill in:",
                *(f"- {line}" for line in self.to_fill_in),
            ]
        )


@verb(ImportOptions)
def import_plan(options: ImportOptions) -> Draft:
    """Draft a terminal file from a GeoJSON floor plan. The result's `save` writes it."""
    files = [options.plan] if isinstance(options.plan, str | os.PathLike | Upload) else list(options.plan)
    if not files:
        raise InputError("There is no floor plan. Name a GeoJSON file.")
    plan = Plan()
    features, crs = read_features(files, plan.guessed)
    try:
        features = in_metres(features, crs=crs, units=options.units, notes=plan.guessed)
        features = spaces.with_whole_levels(features, plan.guessed)
        spaces.add_spaces(plan, features)
        add_sites(plan, features)
    except ValueError as error:
        raise InputError(f"{files[0]}: {error}") from None
    links.add_drawn_links(plan, features)
    controls.settle_areas(plan)
    links.join_up(plan)
    controls.add_checkpoints(plan)
    controls.add_ways_out(plan)
    complete(plan)
    controls.settle_kinds(plan)

    text = terminal_text(plan, name=properties.text(Path(str(files[0])).stem)[:100] or "Terminal")
    return Draft(
        terminal=Terminal.checked(tomllib.loads(text), name=f"The terminal drafted from {files[0]}"),
        text=text,
        guessed=plan.guessed.lines(most_names=5),
        to_fill_in=plan.to_fill_in.lines(most_names=5),
    )
