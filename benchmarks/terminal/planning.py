"""Planning a day, and redrawing a what-if in Chromium, beside SimPy."""

import re
import shutil
import subprocess
import sys
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.measuring import command
from benchmarks.terminal.yardstick import simpy_run
from wayworks.terminal import example

# From moving the slider to the first frame after all charts are drawn.
_REDRAW = """async percent => {
  const start = performance.now(), slider = document.getElementById("demand");
  slider.value = percent;
  slider.dispatchEvent(new Event("change", {bubbles: true}));
  await queue;
  await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
  return (performance.now() - start) / 1000;
}"""


def redraw_s() -> float:
    line = [sys.executable, "-m", "wayworks", "terminal", "serve", "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as playwright:
        try:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(re.search(r"http\S+", server.stdout.readline())[0])
            page.click("#example")
            page.wait_for_selector("#floor")
            return median(page.evaluate(_REDRAW, percent) for percent in (-15, -10, -5, 5, 10, 15, 20))
        finally:
            server.terminate()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        plan = ("terminal", "plan", example.SCHEDULE, "--terminal", example.TERMINAL, "--out", scratch)
        plan_s = median(command(*plan)[0] for _ in range(3))
    what_if_s, simpy_s = redraw_s(), median(simpy_run(seed)[0] for seed in range(3))
    print(f"One SimPy run: {simpy_s:.2f} s")
    print(f"The plan command: {plan_s:.2f} s, or {plan_s / simpy_s:.2f} SimPy runs")
    print(f"A what-if of 30 runs, redrawn: {what_if_s:.2f} s, or {what_if_s / simpy_s:.2f} SimPy runs")
