// The chosen point's trace, spectrum and B-scan. A point is its place in the survey's columns.
(() => {
  const section = document.getElementById("point"), form = section.querySelector("form");
  const survey = JSON.parse(section.querySelector("script").textContent), along = document.getElementById("along");
  const count = survey.row.length, everyPoint = [...survey.row.keys()], mostInScan = 120;
  const packed = {traces: atob(survey.traces), spectra: atob(survey.spectra)};
  const number = (field, title, scale) => ({field, title, type: "quantitative", scale: {nice: false, zero: false, ...scale}});
  const frequency = number("khz", "Frequency, kHz", {type: "log", zero: undefined});
  frequency.axis = {values: [0.5, 1, 2, 3, 5, 7, 10, 15, 20, 30, 40], format: "~g", labelOverlap: true};
  let chosen;

  function unpack(name, point) {
    const width = packed[name].length / count;
    return Array.from({length: width}, (_, i) => (packed[name].charCodeAt(point * width + i) << 24 >> 24) / 127);
  }

  async function draw(id, spec, renderer = "svg") {
    const place = document.getElementById(id), size = {width: "container", autosize: {type: "fit-x", contains: "padding"}};
    place.view?.finalize();
    place.view = (await vegaEmbed(place, {...size, ...spec}, {actions: false, renderer, config: {{ chart_config|tojson }}})).view;
    return place.view;
  }

  function drawBesideSound(id, x, rowsOf) {
    const sound = survey.sound[survey.group[chosen]] ?? survey.sound.any;
    const lines = [[chosen, survey.id[chosen], "#d2453a"]];
    if (sound !== undefined) lines.unshift([sound, `Sound: ${survey.id[sound]}`, "#7fa6c6"]);
    return draw(id, {
      height: 170,
      data: {values: lines.flatMap(([point, name]) => rowsOf(point).map(row => ({...row, name})))},
      mark: {type: "line", strokeWidth: 1.4},
      encoding: {
        x,
        y: {...number("value", "Share of the peak"), axis: {tickCount: 4}},
        color: {field: "name", scale: {domain: lines.map(line => line[1]), range: lines.map(line => line[2])}},
      },
    });
  }

  function traceRows(point) {
    const [start, span] = [survey.start_ms[point], survey.span_ms[point]];
    return unpack("traces", point).map((value, i, all) => ({value, ms: start + span * i / all.length}));
  }

  const spectrumRows = point => unpack("spectra", point).map((value, i) => ({value, khz: survey.khz[i]}));

  // The points in line with the chosen one, where each lies along that line, and the step between them.
  function line() {
    const sheet = survey.sheet[chosen], axis = along.value, across = axis === "x" ? "y" : "x";
    if (sheet < 0) {
      const points = everyPoint.filter(point => survey.sheet[point] < 0 && survey.group[point] === survey.group[chosen]);
      return {points, at: point => survey.row[point] + 1, step: 1, title: "Trace"};
    }
    const steps = {x: survey.steps[sheet][0], y: survey.steps[sheet][1]}, at = point => survey[axis][point];
    const inLine = point => !steps[across] || Math.abs(survey[across][point] - survey[across][chosen]) < steps[across] / 2;
    const points = everyPoint.filter(point => survey.sheet[point] === sheet && inLine(point));
    return {points, at, step: steps[axis] || 1, title: `${axis}, m`};
  }

  async function drawScan() {
    const {points, at, step, title} = line(), apart = point => Math.abs(at(point) - at(chosen));
    const cell = (point, row) => ({point, from: at(point) - step / 2, to: at(point) + step / 2, ...row, top: row.khz * 1.04});
    const nearest = points.sort((a, b) => apart(a) - apart(b)).slice(0, mostInScan);
    const view = await draw("b-scan", {
      height: 240,
      // A canvas cannot read the page's variables, and this grey shows on both schemes.
      config: {axis: {labelColor: "#77838f", titleColor: "#77838f", tickColor: "#77838f", grid: false}},
      layer: [{
        data: {values: nearest.flatMap(point => spectrumRows(point).map(row => cell(point, row)))},
        mark: {type: "rect", aria: false},
        encoding: {
          x: {...number("from", title), axis: {tickCount: 6, grid: false}}, x2: {field: "to"}, y: frequency, y2: {field: "top"},
          color: {field: "value", type: "quantitative", scale: {scheme: "viridis", domain: [0, 1]}, legend: null},
        },
      }, {
        data: {values: [{from: at(chosen)}]},
        mark: {type: "rule", color: "white", strokeDash: [4, 4]},
        encoding: {x: number("from", title)},
      }],
    }, "canvas");
    view.addEventListener("click", (_, item) => item?.datum?.point === undefined || choose(item.datum.point));
  }

  function choose(point) {
    chosen = point;
    form.point.value = survey.id[point];
    form.caption.value = survey.caption[point];
    const steps = survey.steps[survey.sheet[point]], kept = along.value;
    const ways = steps ? ["x", "y"].filter((_, i) => steps[i] || (i === 0 && !steps[1])) : [];
    along.replaceChildren(...(steps ? ways.map(way => new Option(`along ${way}`, way, false, way === kept)) : [new Option("in the order of the files")]));
    drawBesideSound("trace", {...number("ms", "Time, ms"), axis: {tickCount: 5}}, traceRows);
    if (survey.khz.length) {
      drawBesideSound("spectrum", frequency, spectrumRows);
      drawScan();
    }
  }

  document.addEventListener("click", event => {
    const row = event.target.closest?.(".chart") && event.target.__data__?.datum?.row;
    if (typeof row !== "number") return;
    choose(survey.row.indexOf(row));
    document.getElementById("trace").scrollIntoView({block: "nearest", behavior: "smooth"});
  });
  form.addEventListener("submit", event => event.preventDefault());
  form.point.addEventListener("change", () => {
    const point = survey.id.findIndex(id => id.toLowerCase() === form.point.value.trim().toLowerCase());
    if (point < 0) form.caption.value = "No point on this page has that id.";
    else choose(point);
  });
  form.before.addEventListener("click", () => choose((chosen + count - 1) % count));
  form.after.addEventListener("click", () => choose((chosen + 1) % count));
  along.addEventListener("change", drawScan);
  choose(survey.row.indexOf(survey.first));
})();
