"""What the reports of `train` and `compare` both show."""

import polars as pl

from wayworks.common.errors import listed
from wayworks.common.report import Headline
from wayworks.common.report.lines import Spec
from wayworks.common.report.plots import coloured, curves, palette, quantity
from wayworks.common.report.theme import INK
from wayworks.common.spread import band_over_seeds

_COLOURS = {"optimum": INK, "solver": INK} | palette(["edrl-device", "edrl", "ddpg", "local", "edge", "cem"])
SYNTHETIC = Headline("Synthetic", "The scores are on drawn tasks that training never saw.", "caution")


def gaps(methods: pl.DataFrame) -> Headline:
    """Each method's mean delay above the optimum's."""
    rows = methods.filter(pl.col("method") != "optimum").select("method", "gap").rows()
    return Headline(
        "Gap", f"Mean delay above the optimum: {listed(f'{name} {gap:.1%}' for name, gap in rows)}."
    )


def colour(rows: pl.DataFrame) -> Spec:
    """The colour channel. A method has the same colour in every chart."""
    return coloured("method", {name: colour for name, colour in _COLOURS.items() if name in rows["method"]})


def convergence(rounds: pl.DataFrame) -> Spec:
    """The learning curves, in a band over the seeds, beside the optimum."""
    best = rounds.with_columns(method=pl.lit("optimum"), mean_delay_s="optimum_s")
    rows = band_over_seeds(pl.concat([rounds, best]).sort("updates"), ["method", "updates"], "mean_delay_s")
    return curves(
        rows,
        quantity("updates", "Updates"),
        quantity("mean_delay_s", "Mean delay, s", zero=False),
        colour(rows),
    )
