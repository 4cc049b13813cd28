"""`mpc` and `nn-mpc`: consensus, and the time of a tuning step. Then the simulator on ever larger fleets."""

from benchmarks.fleet.scenarios import REFERENCE, on_graphs, star, varied
from benchmarks.measuring import seconds
from wayworks import fleet
from wayworks.fleet.choices import NETWORKS


def main() -> None:
    fleet.demo(runs=1)
    shapes = {"star of 8": star(8), "tree of 32": on_graphs(32, random_trees=1)}
    cases = [
        ("reference", REFERENCE, 20, "mpc", None),
        *(("reference", REFERENCE, 20, "nn-mpc", each) for each in NETWORKS),
    ]
    cases += [
        (name, varied(each, cost=REFERENCE.cost), 3, controller, None)
        for name, each in shapes.items()
        for controller in ("mpc", "nn-mpc")
    ]
    for name, scenario, runs, controller, network in cases:
        found = fleet.simulate(scenario, controller=controller, network=network, runs=runs).summary
        print(
            f"{name}, {controller} {network or ''}: {found['settled']} of {runs} settle, in a median of "
            f"{found['consensus_s']:.2f} s; 99% of steps take {found['tuning_p99_ms']:.2f} ms"
        )
    for followers in (250, 1000, 4000):
        scenario = on_graphs(followers, random_trees=2)
        print(f"25 s of {followers:,} followers: {seconds(fleet.simulate, scenario, runs=1):.2f} s")


if __name__ == "__main__":
    main()
