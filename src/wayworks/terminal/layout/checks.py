"""Layouts that a terminal file can hold, but that cannot be run."""

from wayworks.common.errors import InputError, quoted
from wayworks.terminal.layout.terminal import Terminal, reachable


def check_checkpoints(terminal: Terminal) -> None:
    """Each passenger passes one checkpoint, so refuse any that stands behind another or leads to no gate."""
    airside = {zone.name for zone in terminal.zones if zone.airside}
    landside = {zone.name for zone in terminal.zones} - airside
    screening = {checkpoint.zone for checkpoint in terminal.checkpoints}
    doors = {entrance.zone for entrance in terminal.entrances}
    before_screening = reachable(terminal, doors, landside - screening)
    for checkpoint in terminal.checkpoints:
        approach = reachable(terminal, {checkpoint.zone}, landside - screening)
        if not approach & before_screening and not _adjoins(terminal, approach, doors):
            first = next(
                each
                for each in terminal.checkpoints
                if each.zone != checkpoint.zone and _adjoins(terminal, approach, {each.zone})
            )
            raise InputError(
                f"The terminal's checkpoint {quoted(checkpoint.name)} stands behind {quoted(first.name)}, "
                "but passengers can pass only one. Leave one out or, if they are side by side, "
                f"add a walkway from the hall to {quoted(checkpoint.zone)}."
            )
    for checkpoint in terminal.checkpoints:
        if not reachable(terminal, {checkpoint.zone}, airside) & {gate.zone for gate in terminal.gates}:
            raise InputError(
                f"The terminal's checkpoint {quoted(checkpoint.name)} leads to no gate. "
                f"Add a walkway from {quoted(checkpoint.zone)} to airside, or leave it out."
            )


def _adjoins(terminal: Terminal, some: set[str], others: set[str]) -> bool:
    return any(some & set(each.between) and others & set(each.between) for each in terminal.walkways)
