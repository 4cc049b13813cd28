"""The real command, serving a folder on this machine."""

import re
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir

from typer.testing import CliRunner

from wayworks.cli import app
from wayworks.terminal import example

FEW_RUNS = "format = 1\n\n[inputs]\nruns = 5\n"
IS_IDLE = """() => document.body.ariaBusy === "false"
  && !document.querySelector("[aria-busy=true], [data-state=saving]")"""


class Server:
    """It keeps its port when it is started again. A traceback in its log fails the test."""

    def __init__(self, folder, *options):
        self.folder, self.options, self.port = folder, options, 0
        self.log = folder.with_name(f"{folder.name}.log")
        self.start()

    def start(self):
        command = [
            "-m",
            "wayworks",
            "terminal",
            "serve",
            self.folder,
            "--port",
            str(self.port),
            *self.options,
        ]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, *command], stdout=subprocess.PIPE, stderr=log, text=True
            )
        assert str(self.folder) in self.process.stdout.readline()
        self.address, self.port = re.search(
            r"(http://127\.0\.0\.1:(\d+))/", self.process.stdout.readline()
        ).groups()

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=60)
        assert "Traceback" not in self.log.read_text()

    def emptied(self):
        for path in self.folder.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        (self.folder / "wayworks.toml").write_text(FEW_RUNS)
        return self.folder


def add_example(folder):
    for path in (example.SCHEDULE, example.TERMINAL, example.SCENARIO):
        shutil.copy(path, folder)
    return folder


def run_typed(command, folder, out):
    """A command as the page shows it, in the project's folder."""
    with chdir(folder):
        for each in f"{command} --out {shlex.quote(str(out))}".split(" && "):
            done = CliRunner().invoke(app, shlex.split(each)[1:], catch_exceptions=False)
            assert done.exit_code == 0, done.output
    return out
