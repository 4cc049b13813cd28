"""Simulating labelled traces."""

from wayworks.joints.options import SynthesiseOptions
from wayworks.joints.results import Synthesis
from wayworks.joints.synthesis import ASSUMPTIONS, cored_points


def run_synthesis(options: SynthesiseOptions) -> Synthesis:
    return Synthesis(
        survey=cored_points(options.count, seed=options.seed, workers=options.workers),
        summary={
            "traces": options.count,
            "seed": options.seed,
            "synthetic": True,
            "assumptions": ASSUMPTIONS,
        },
    )
