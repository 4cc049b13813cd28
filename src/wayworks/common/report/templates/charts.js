const CHART_CONFIG = {{ chart_config|tojson }};
const LETTER_PX = 6.6, SWATCH_PX = 34, AXIS_PX = 56;

/** Draw each chart under `root`, and again whenever its width changes. */
function drawCharts(root) {
  root.querySelectorAll(".table").forEach(box => tableWidths.observe(box));
  return Promise.all([...root.querySelectorAll(".chart")].map(figure => {
    chartWidths.observe(figure);
    return drawChart(figure);
  }));
}

const chartWidths = new ResizeObserver(changes => requestAnimationFrame(() => {
  for (const {target} of changes) {
    if (target.isConnected) drawChart(target);
    else { chartWidths.unobserve(target); target.drawn?.then(chart => chart.finalize()); }
  }
}));

const tableWidths = new ResizeObserver(changes => requestAnimationFrame(() => {
  for (const {target} of changes) {
    if (!target.isConnected) tableWidths.unobserve(target);
    target.classList.toggle("wide", target.scrollWidth > target.clientWidth + 1);
  }
}));

function drawChart(figure) {
  const width = figure.clientWidth;
  if (!width || width === figure.drawnWidth) return figure.drawn;
  figure.drawnWidth = width;
  const spec = {...JSON.parse(figure.querySelector("script").textContent), width};
  if (spec.usermeta?.aspect) keepAspect(spec, spec.usermeta.aspect);
  wrapLegends(spec, spec.width - AXIS_PX);
  const config = {...CHART_CONFIG, axisYBand: {labelLimit: width / 3}};
  return figure.drawn = Promise.resolve(figure.drawn).then(async earlier => {
    earlier?.finalize();
    const chart = await vegaEmbed(figure.querySelector("div"), spec, {actions: false, renderer: "svg", config});
    showNearest(chart.view, figure.querySelector("svg"));
    return chart;
  });
}

/** Give each legend of names as many columns as fit. */
function wrapLegends(spec, room) {
  for (const channel of Object.values(spec.encoding ?? {})) {
    const names = channel.scale?.range && channel.type !== "quantitative" && channel.scale.domain;
    if (!Array.isArray(names) || channel.legend === null) continue;
    const widths = names.map(name => SWATCH_PX + LETTER_PX * Math.max(String(name).length, 3));
    const fitsOneRow = widths.reduce((sum, each) => sum + each, 0) <= room;
    const columns = fitsOneRow ? names.length : Math.max(1, Math.floor(room / Math.max(...widths)));
    channel.legend = {...channel.legend, columns, labelLimit: room - SWATCH_PX};
  }
  spec.layer?.forEach(layer => wrapLegends(layer, room));
}

/** For a map whose `usermeta.aspect` is its height over its width. A very thin one is stretched. */
function keepAspect(spec, aspect) {
  const [leastHeight, mostHeight, leastWidth] = [36, 480, 280];
  spec.width = Math.min(spec.width, Math.max(mostHeight / aspect + AXIS_PX, leastWidth));
  spec.height = Math.min(Math.max((spec.width - AXIS_PX) * aspect, leastHeight), mostHeight);
}

/** A tap shows the nearest figures. So does pointing at a line, for which Vega would give its first point. */
function showNearest(view, svg) {
  const show = view.tooltip();
  const showAt = (event, marks) => {
    const box = svg.getBoundingClientRect(), [left, top] = view.origin(), padding = view.padding();
    const x = event.clientX - box.left - left - padding.left, y = event.clientY - box.top - top - padding.top;
    const distance = ({bounds, mark, ...point}) => mark.marktype === "line"
      ? Math.hypot(point.x - x, point.y - y)
      : Math.hypot(x - (bounds.x1 + bounds.x2) / 2, Math.max(bounds.y1 - y, y - bounds.y2, 0));
    const items = marks.flatMap(withTooltips);
    const nearest = items.reduce((best, item) => distance(item) < distance(best) ? item : best, items[0]);
    if (nearest) show(null, event, nearest, nearest.tooltip);
  };
  svg.addEventListener("pointermove", event => {
    const item = event.target.__data__;
    if (item?.mark?.marktype === "line") queueMicrotask(() => showAt(event, [item.mark]));
  });
  svg.addEventListener("click", event => {
    const item = event.target.__data__;
    if (item?.tooltip && item.mark.marktype !== "line") show(null, event, item, item.tooltip);
    else showAt(event, [view.scenegraph().root]);
  });
}

function withTooltips(node) {
  return (node.items ?? []).flatMap(item => item.tooltip ? [item] : withTooltips(item));
}

for (const type of ["scroll", "pointerdown"]) {
  addEventListener(type, () => document.getElementById("vg-tooltip-element")?.classList.remove("visible"), true);
}
