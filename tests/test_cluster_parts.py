"""Verdicts, sweeps and the policy search on a real cluster, on loopback."""

import pytest

from tests.test_cluster import address, files, workers  # noqa: F401 (fixtures)
from wayworks import edge, fleet

pytestmark = pytest.mark.slow

NETWORK = {
    "duration_s": 20,
    "devices": {"count": 30},
    "tasks": {"rate_per_s": 3, "deadline_s": 3},
    "sweep": {"values": [3, 9], "seeds": 2, "late_target": 0.5},
}
FORMATION = {
    "duration_s": 4,
    "vehicle": {"dimensions": 1},
    "followers": {"count": 2},
    "leader": {"points": [[0, 0], [4, 1]]},
    "links": {"random_trees": 2, "loss": 0.1},
    "requirements": {"reliability": 0.6, "confidence": 0.6},
}


def test_verdicts_sweeps_and_training_give_the_very_same_files(address, workers, tmp_path):  # noqa: F811
    def jobs_done():
        return workers.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)

    verbs = {
        "verdict": lambda **where: fleet.certify(FORMATION, **where),
        "sweep": lambda **where: edge.simulate(NETWORK, **where),
        "training": lambda **where: edge.train(NETWORK, rounds=1, **where),
    }
    results = {}
    for name, verb in verbs.items():
        before, results[name] = jobs_done(), verb(cluster=address)
        assert jobs_done() > before, name
        assert files(results[name].save(tmp_path / name)) == files(verb().save(tmp_path / f"{name}-here")), (
            name
        )
    assert results["verdict"].summary["margins"]["delay_s"] > 0
    assert results["sweep"].summary["sweep"]["least_with_one_down"] > 0


def test_a_policy_that_is_a_function_stays_here(address):  # noqa: F811
    there, here = (edge.simulate(NETWORK, policy=lambda _: 1, cluster=each) for each in (address, None))
    assert there.sweep.equals(here.sweep)
