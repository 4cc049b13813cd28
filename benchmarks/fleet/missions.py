"""Random missions on the model: do they keep to the floor, the fence and the separation, and finish?"""

import sys
from collections import Counter

from benchmarks.fleet.scenarios import random_mission
from wayworks.fleet.control import controller_for
from wayworks.fleet.flight import fly
from wayworks.fleet.model import Mission
from wayworks.fleet.verdict import faults_of


def tally(seeds: range) -> Counter[str]:
    """The missions with each fault, and those that have "finished": all landed within the tolerance."""
    found = Counter()
    for seed in seeds:
        mission = Mission.of(random_mission(seed), seed=seed)
        figures = fly(mission, controller_for(mission), seed, 0).figures
        found.update(faults_of(mission, figures) + ["finished"] * (figures["consensus_s"] is not None))
    return found


def main(count: int = 1000, first: int = 0) -> None:
    found = tally(range(first, first + count))
    print(
        f"{count:,} missions: {found['finished']:,} finish; {found['fence']} breach the floor, fence or an "
        f"obstacle, {found['separation']} the separation and {found['speed']} the speed limit"
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
