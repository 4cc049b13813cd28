"""The what-if page, for planners who would rather not use a command line."""

from wayworks.terminal.studio.app import make_app

__all__ = ["make_app"]
