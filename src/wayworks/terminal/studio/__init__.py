"""The workspace in the browser."""

from pathlib import Path

from wayworks.common import serving
from wayworks.terminal.studio.app import make_app

__all__ = ["make_app", "serve"]


def serve(folder: Path | None, *, host: str, port: int, token: str | None) -> None:
    serving.serve(make_app, host=host, port=port, token=token)
