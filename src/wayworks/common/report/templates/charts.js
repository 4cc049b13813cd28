function drawCharts(root) {
  const options = {actions: false, renderer: "svg", config: {{ chart_config|tojson }}};
  return Promise.all([...root.querySelectorAll(".chart")].map(figure =>
    vegaEmbed(figure.querySelector("div"), JSON.parse(figure.querySelector("script").textContent), options)));
}
