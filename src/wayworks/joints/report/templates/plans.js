// Before the maps are drawn: give each the height that keeps it to scale at this width.
for (const figure of document.querySelectorAll("#map .chart, #echoes .chart")) {
  const source = figure.querySelector("script"), spec = JSON.parse(source.textContent);
  const [axisWidth, leastHeight, mostHeight] = [52, 36, 480];
  const height = (figure.clientWidth - axisWidth) * spec.usermeta.aspect;
  spec.height = Math.max(leastHeight, Math.min(height, mostHeight));
  if (height > mostHeight) figure.style.maxWidth = `${Math.max(mostHeight / spec.usermeta.aspect + axisWidth, 280)}px`;
  source.textContent = JSON.stringify(spec);
}
