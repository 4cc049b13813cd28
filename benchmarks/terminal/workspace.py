"""Redrawing a what-if in Chromium, beside SimPy. Run: python -m benchmarks.terminal.workspace"""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

import polars as pl
import psutil
from playwright.sync_api import Browser, sync_playwright

from benchmarks.terminal.two_way import enlarged
from benchmarks.terminal.yardstick import simpy_run
from wayworks import terminal

DEMANDS = (0.85, 0.9, 0.95, 1.1, 1.15, 1.2, 1.25)

# From moving the slider, through saving the file, to the first frame after all charts are drawn.
_REDRAW = """async demand => {
  const start = performance.now(), panel = document.querySelector("figure-panel");
  const slider = Object.assign(document.querySelector("file-form input[type=range]"), {value: demand});
  slider.dispatchEvent(new Event("change", {bubbles: true}));
  await new Promise(done => new MutationObserver(() => panel.dataset.state === "current" && done())
    .observe(panel, {attributeFilter: ["data-state"]}));
  await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
  return [(performance.now() - start) / 1000, panel.querySelector(".headlines").textContent];
}"""


def processor_s() -> float:
    """Of the server and the browser."""
    return sum(sum(each.cpu_times()[:2]) for each in psutil.Process().children(recursive=True))


def redraw_s(browser: Browser, folder: Path) -> tuple[float, float]:
    """The median on the clock, and the mean on the processors."""
    line = [sys.executable, "-m", "wayworks", "terminal", "serve", folder, "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http\S+", server.stdout.readline() + server.stdout.readline())[0]
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.goto(f"{address}what-ifs?what_if=scenario.toml")
            page.wait_for_selector("[data-state=current] #floor", timeout=300_000)
            times, before_s = [], processor_s()
            for demand in DEMANDS:
                took_s, findings = page.evaluate(_REDRAW, demand)
                assert f"There are {abs(demand - 1):.0%}" in findings
                times.append(took_s)
            used_s = (processor_s() - before_s) / len(DEMANDS)
            page.close()
            return median(times), used_s
        finally:
            server.terminate()


def projects(scratch: Path) -> dict[str, Path]:
    """The large hub is the example hub ten times over."""
    example, hub, large = (scratch / name for name in ("example", "hub", "large"))
    terminal.init(example)
    for folder in (hub, large):
        terminal.init(folder, hub=True)
    flights = pl.read_csv(hub / "schedule.csv", comment_prefix="#", try_parse_dates=True)
    copies = (
        flights.with_columns(
            pl.col("flight") + 200 * copy, pl.col("scheduled") + pl.duration(minutes=10 * copy)
        )
        for copy in range(10)
    )
    pl.concat(copies).write_csv(large / "schedule.csv", datetime_format="%Y-%m-%d %H:%M")
    (large / "terminal.toml").write_text(enlarged((hub / "terminal.toml").read_text(), 10))
    return {"The example": example, "The example hub": hub, "A hub of 311,000 passengers": large}


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for seed, (name, folder) in enumerate(projects(Path(scratch)).items()):
            took_s, used_s = redraw_s(chromium, folder)
            before_s = process_time()
            simpy_s, simpy_used_s = simpy_run(seed)[0], process_time() - before_s
            print(
                f"{name}: {took_s:.2f} s, or {took_s / simpy_s:.2f} SimPy runs of {simpy_s:.1f} s. "
                f"Processor time: {used_s:.2f} s, against {simpy_used_s:.1f} s"
            )
