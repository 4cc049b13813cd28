"""The engine and the demo command beside SimPy. Run: python -m benchmarks.terminal.speed"""

import datetime as dt
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.measuring import command, seconds
from benchmarks.terminal.yardstick import simpy_run
from wayworks.terminal import Behaviour, Terminal, example
from wayworks.terminal.demand import Draw, expect_passengers, with_journeys
from wayworks.terminal.engine import assign_gates, build_model, prepare_day, prepare_traffic, simulate
from wayworks.terminal.schedule import read_schedule

ROUNDS, RUNS = 5, 40


def main() -> None:
    terminal, date = Terminal.load(example.TERMINAL), dt.date.fromisoformat(example.DATE)
    model = build_model(terminal, Behaviour.built_in())
    flights = expect_passengers(read_schedule(example.SCHEDULE).departures(date, date), terminal.passengers)
    day = prepare_day(model, assign_gates(model, with_journeys(flights, terminal)), date, interval_min=10)
    traffic = prepare_traffic(model, day)

    def run(seed: int) -> None:
        simulate(model, day, traffic.parties(Draw(seed)))

    peer, engine, demo = [], [], []
    with TemporaryDirectory() as scratch:
        cold = {"XDG_CACHE_HOME": scratch, "NUMBA_CACHE_DIR": scratch}
        first_s, _ = command("terminal", "demo", "--out", f"{scratch}/out", **cold)
        run(0)
        for turn in range(ROUNDS):  # in turns, so that a busy spell slows all alike
            peer.append(simpy_run(turn))
            engine += [seconds(run, turn * RUNS + number) for number in range(RUNS)]
            demo.append(command("terminal", "demo", "--out", f"{scratch}/out", **cold)[0])
    peer_s, engine_s, demo_s = median(took for took, _ in peer), median(engine), median(demo)
    events_per_s = median(events / took for took, events in peer)
    print(f"One SimPy run: {peer_s:.2f} s, {events_per_s:,.0f} events a second")
    print(f"One engine run: {1000 * engine_s:.1f} ms, {peer_s / engine_s:.0f} times faster")
    print(f"The demo command: {demo_s:.2f} s")
    print(f"The first demo, which compiles: {first_s:.1f} s")
    print(f"wayworks --help: {median(command('--help')[0] for _ in range(ROUNDS)):.2f} s")


if __name__ == "__main__":
    main()
