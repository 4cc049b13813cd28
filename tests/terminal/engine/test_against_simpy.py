import datetime as dt
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

from benchmarks.terminal.simpy_terminal import TerminalModel
from tests.terminal.builders import STEADY, rig
from wayworks.terminal import Behaviour, Terminal, example
from wayworks.terminal.engine import simulate
from wayworks.terminal.layout.format1 import Format1, upgraded

PEER_RUNS, OWN_RUNS = 5, 300
HOURS = range(4, 11)
PROCESSES = {"checkin": "check-in", "security": "security"}


def own_measures(day, seed):
    outcome = simulate(day.model, day.day, day.draw(seed))
    measures = {("missed",): outcome.boardings["missed"].sum()}
    for hour in HOURS:
        rows = slice(6 * hour, 6 * hour + 6)
        for name, process in PROCESSES.items():
            places = day.model.places_of(day.model.terminal.process(process))
            for measure in ("served", "queue", "waited_s"):
                measures[measure, name, hour] = getattr(outcome, measure)[rows, places].sum()
        for number, zone in enumerate(day.model.terminal.zones):
            measures["people", zone.name, hour] = outcome.people[rows, number].sum()
    return measures


def peer_measures(terminal, seed):
    peer = TerminalModel(terminal, example.SCHEDULE, Behaviour.built_in().probabilities, seed)
    peer.run()
    measures = {("missed",): peer.missed}
    for hour in HOURS:
        rows = range(6 * hour, 6 * hour + 6)
        for name in PROCESSES:
            measures["served", name, hour] = sum(peer.served[row, name] for row in rows)
            measures["queue", name, hour] = sum(peer.queue[row, name] for row in rows)
            measures["waited_s", name, hour] = sum(sum(peer.waits[row, name]) for row in rows)
        for zone in terminal.zones:
            measures["people", zone.name, hour] = sum(peer.people[row, zone.name] for row in rows)
    return measures


@pytest.mark.slow
@pytest.mark.parametrize("lane_rate", [195, 150], ids=["the example", "overrun, with missed flights"])
def test_hourly_flow_waits_and_crowding_agree_with_simpy(lane_rate):
    terminal = Format1.load(example.TERMINAL)
    terminal = terminal.model_copy(
        update={
            "passengers": terminal.passengers.model_copy(update=STEADY),
            "checkpoints": [
                each.model_copy(update={"passengers_per_lane_hour": lane_rate})
                for each in terminal.checkpoints
            ],
        }
    )
    day = rig(Terminal.of(upgraded(terminal)), example.SCHEDULE, date=dt.date.fromisoformat(example.DATE))
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        pending = pool.map(peer_measures, [terminal] * PEER_RUNS, range(PEER_RUNS))
        own = [own_measures(day, seed) for seed in range(OWN_RUNS)]
        peer = list(pending)

    scores = {}
    for key in own[0]:
        ours, theirs = (np.array([run[key] for run in runs]) for runs in (own, peer))
        if error := ours.std(ddof=1) * np.sqrt(1 / OWN_RUNS + 1 / PEER_RUNS):
            scores[key] = (theirs.mean() - ours.mean()) / error
    assert len(scores) > 120
    assert {key: score for key, score in scores.items() if abs(score) > 4.5} == {}
    assert np.sqrt(np.mean(np.square(list(scores.values())))) < 1.4  # 1 if only sampling error is left
