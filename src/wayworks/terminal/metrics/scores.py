"""How far forecasts were from the counts."""

import polars as pl

OURS, SAME_DAY = "wayworks", "wayworks, two hours ahead"

_ERROR = pl.col("forecast") - pl.col("actual")
_BUSY = pl.col("time").dt.hour().is_between(5, 19) & (pl.col("actual") >= 50)


def score(forecasts: pl.DataFrame, *by: pl.Expr) -> pl.DataFrame:
    """Each method's scores, for each value of `by`. All are percentages but `rmse`, in passengers an hour."""
    counted = pl.when(pl.sum("actual") > 0).then(pl.sum("actual"))
    return (
        forecasts.drop_nulls("actual")
        .group_by("method", *by, maintain_order=True)
        .agg(
            wape=100 * _ERROR.abs().sum() / counted,
            mape=100 * (_ERROR.abs() / pl.col("actual")).filter(_BUSY).mean(),
            rmse=(_ERROR**2).mean().sqrt(),
            bias=100 * _ERROR.sum() / counted,
            coverage=100 * pl.col("actual").is_between("p10", "p90").filter(_BUSY).mean(),
            hours=pl.len(),
        )
        .with_columns(pl.selectors.float().round(2))
    )
