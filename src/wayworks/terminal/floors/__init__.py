"""A terminal file drafted from a GeoJSON floor plan."""

from wayworks.terminal.floors.draft import Draft, draft_terminal

__all__ = ["Draft", "draft_terminal"]
