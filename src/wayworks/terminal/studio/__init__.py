"""The workspace in the browser: views of a project, which is a folder of the files that the commands read."""

from functools import partial
from pathlib import Path

from platformdirs import user_data_path

from wayworks.common import serving
from wayworks.common.console import say
from wayworks.terminal.studio.app import make_app

__all__ = ["make_app", "serve"]


def serve(folder: Path | None, *, host: str, port: int, token: str | None) -> None:
    """Answer until Ctrl-C. With no folder, the project is in the user's data folder."""
    folder = (folder or user_data_path("wayworks") / "terminal").resolve()
    folder.mkdir(parents=True, exist_ok=True)
    say(f"The project is in {folder}.")
    serving.serve(partial(make_app, folder), host=host, port=port, token=token)
