"""Layouts that a terminal file can hold, but that cannot be run."""

from wayworks.common.errors import InputError, quoted
from wayworks.terminal.layout.terminal import Terminal, reachable


def check_checkpoints(terminal: Terminal) -> None:
    """Each passenger passes one checkpoint, so refuse any behind another, or before no gate."""
    checkpoints = terminal.security.facilities if terminal.security else ()
    airside = {zone.name for zone in terminal.zones if zone.area != "landside"}
    landside = {zone.name for zone in terminal.zones} - airside
    screening = {checkpoint.zone for checkpoint in checkpoints}
    doors = {entrance.zone for entrance in terminal.entrances}
    before_screening = reachable(terminal, doors, landside - screening)
    for checkpoint in (each for each in checkpoints if each.zone in landside):
        approach = reachable(terminal, {checkpoint.zone}, landside - screening)
        if not approach & before_screening and not _adjoins(terminal, approach, doors):
            first = next(
                (
                    each
                    for each in checkpoints
                    if each.zone != checkpoint.zone and _adjoins(terminal, approach, {each.zone})
                ),
                None,
            )
            raise InputError(
                f"The terminal's checkpoint {quoted(checkpoint.name)} stands behind "
                f"{quoted(first.name) if first else 'airside'}, but passengers can pass only one. Make it a "
                "process of its own in format 2 or, if they are side by side, "
                f"add a walkway from the hall to {quoted(checkpoint.zone)}."
            )
    others = (each for each in terminal.processes if each not in (terminal.security, terminal.check_in))
    later = landside if any(others) else set()  # where another process may lead airside
    for checkpoint in checkpoints:
        if not reachable(terminal, {checkpoint.zone}, airside | later) & {
            gate.zone for gate in terminal.gates
        }:
            raise InputError(
                f"The terminal's checkpoint {quoted(checkpoint.name)} leads to no gate. "
                f"Add a walkway from {quoted(checkpoint.zone)} to airside, or leave it out."
            )


def _adjoins(terminal: Terminal, some: set[str], others: set[str]) -> bool:
    return any(some & set(each.between) and others & set(each.between) for each in terminal.walkways)
