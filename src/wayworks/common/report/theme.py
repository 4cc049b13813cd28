"""The colours and chart style of every report.

Neutral colours are the page's CSS variables, which follow a dark scheme. The others show on both schemes,
and are plain values, so that a scale can blend them.
"""

INK, MUTED, GRID, PAPER = "var(--ink)", "var(--muted)", "var(--grid)", "var(--paper)"
BLUE, ORANGE, RED = "#2b7cc4", "#d9730d", "#d2453a"
PALETTE = (BLUE, ORANGE, "#23905c", "#8f62bd", RED, "#0e95a2", "#9a7b45")
_FURTHER = ("#d04fa0", "#7f9a12", "#7d8791", "#59a8e8", "#c9a100")
_GOLDEN_ANGLE = 137.508

CHART_CONFIG = {
    "font": "system-ui, sans-serif",
    "background": None,
    "view": {"stroke": None},
    "text": {"color": INK},
    "axis": {
        "labelColor": MUTED,
        "titleColor": MUTED,
        "titleFontWeight": "normal",
        "labelFontSize": 12,
        "titleFontSize": 12,
        "gridColor": GRID,
        "tickColor": GRID,
        "domain": False,
    },
    "axisX": {"labelSeparation": 10},
    "legend": {
        "orient": "top",
        "title": None,
        "labelColor": INK,
        "titleColor": INK,
        "labelFontSize": 12,
        "symbolOpacity": 1,
    },
}


def distinct_colours(count: int) -> list[str]:
    """No two are the same. Past the first twelve, hues go round by the golden angle."""
    chosen = [*PALETTE, *_FURTHER][:count]
    more = range(count - len(chosen))
    return [*chosen, *(f"hsl({n * _GOLDEN_ANGLE % 360:.1f}, 60%, {(66, 40)[n % 2]}%)" for n in more)]
