"""The colours and chart style of every report."""

INK, MUTED, GRID = "#1c2733", "#5b6875", "#e6eaee"
BLUE, ORANGE, RED = "#1f6fb2", "#d9730d", "#c0362c"
PALETTE = (BLUE, ORANGE, "#1d7a4d", "#7b4fa3", RED, "#0e8f9b", "#8a6d3b")

CHART_CONFIG = {
    "font": "system-ui, sans-serif",
    "background": None,
    "view": {"stroke": None},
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
    "legend": {
        "orient": "top",
        "title": None,
        "labelColor": INK,
        "labelFontSize": 12,
        "labelLimit": 300,
        "symbolOpacity": 1,
    },
}
