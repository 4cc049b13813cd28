"""`--time-limit`, on a clock that moves only when the test says so."""

import numba
import pytest
from numba.core import event

from wayworks import edge
from wayworks.common import compiled
from wayworks.edge.solver import stages


class Clock(event.Listener):
    """An hour passes in each compilation."""

    now_s = 1.0

    def on_start(self, _):
        self.now_s += 3600

    def on_end(self, _):
        pass


@pytest.fixture
def decide_after(monkeypatch, tmp_path):
    """Decide the example, with something done as the solver begins."""
    clock, build, (nodes, tasks, _) = Clock(), stages.build_problem, edge.init(tmp_path)
    monkeypatch.setattr(compiled, "perf_counter", lambda: clock.now_s)
    monkeypatch.setattr(compiled._pauses, "total_s", 0.0)

    def decide_after(delay):
        def delayed_build(*arguments, **keywords):
            delay(clock)
            return build(*arguments, **keywords)

        monkeypatch.setattr(stages, "build_problem", delayed_build)
        with event.install_listener("numba:compile", clock):
            summary = edge.decide(nodes, tasks, time_limit=600).summary
        assert clock.now_s > 3600
        return summary["optimal"], summary["timed_out"]

    return decide_after


def test_an_hour_of_compiling_does_not_count(decide_after):
    assert decide_after(lambda _: numba.njit(lambda: 0)()) == (True, False)


def test_an_hour_of_work_does(decide_after):
    assert decide_after(lambda clock: clock.on_start(None)) == (False, True)
