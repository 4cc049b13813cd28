const $ = id => document.getElementById(id);
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const session = fetch("sessions", {method: "POST"}).then(answer => answer.json()).then(({name}) => `sessions/${name}/`);
let checkpoints = [], lanes = {}, charts = [], hasSchedule = false, queue = Promise.resolve(), waiting = 0;

// Requests go one at a time, in order. A redraw gives way to a later one.
function enqueue(status, work, skippable = null) {
  waiting += 1;
  queue = queue.then(async () => {
    try {
      if (skippable && skippable !== latestRedraw) return;
      $("status").textContent = status;
      document.querySelector("main").ariaBusy = "true";
      for (const error of document.querySelectorAll(".error")) error.textContent = "";
      await work();
    } catch (error) {
      $(`${error.field ?? "schedule"}-error`).textContent = error.message;
    } finally {
      if (--waiting === 0) {
        $("status").textContent = "";
        document.querySelector("main").ariaBusy = "false";
      }
    }
  });
}

async function send(path, body, method = "POST") {
  const headers = body instanceof File ? {} : {"Content-Type": "application/json"};
  const answer = await fetch(await session + path, {method, headers, body: body instanceof File ? body : JSON.stringify(body)})
    .catch(() => { throw {message: "The server has stopped. Start it again, and reload this page."}; });
  if (answer.ok) return answer;
  const error = await answer.json().catch(() => ({message: "Something went wrong in the server."}));
  throw {field: error.field, message: error.message ?? error.detail};
}

function scenario() {
  const changes = {}, value = id => $(id).value;
  const span = id => ({start: value(`${id}-start`), end: value(`${id}-end`)});
  if (+value("demand")) changes.demand = 1 + value("demand") / 100;
  if (+value("earlier")) changes.show_up_earlier_min = +value("earlier");
  if (value("rate")) changes.passengers_per_lane_hour = +value("rate");
  if (value("checkin")) changes.checkin_service_s = +value("checkin");
  const flights = {airline: value("airline") || null, ...span("flights")};
  if (value("disruption") === "cancel") changes.cancellations = [flights];
  else if (value("disruption")) changes.delays = [{...flights, minutes: +value("disruption")}];
  if (value("closed")) changes.closures = [{checkpoint: value("checkpoint") || null, lanes: +value("closed") || null, ...span("closed")}];
  return changes;
}

function question() {
  const choices = ["date", "airport", "timezone", "date-order"].map(id => [id.replace("-", "_"), $(id).value.trim() || null]);
  return {choices: Object.fromEntries(choices), scenario: scenario(), lanes, target: {share: $("share").value / 100}};
}

let latestRedraw = null;
function redraw() {
  showControls();
  latestRedraw = {};
  if (hasSchedule) enqueue("Simulating…", show, latestRedraw);
}

async function show() {
  const day = await (await send("forecast", question())).json();
  Object.assign($("date"), {min: day.first_day ?? "", max: day.last_day ?? ""});
  if (!$("date").value) $("date").value = day.date;
  $("limit").textContent = day.wait_min;
  offer($("airline"), "All", day.airlines);
  offer($("checkpoint"), "Each", day.checkpoints.map(each => each.name));
  if (JSON.stringify(day.checkpoints) !== JSON.stringify(checkpoints)) {
    checkpoints = day.checkpoints;
    buildRoster();
  }
  $("welcome").hidden = true;
  $("roster").hidden = document.querySelector("fieldset").disabled = false;
  await replaceResults(day.html);
}

async function replaceResults(html) {
  const results = $("results"), time = results.querySelector("#floor output")?.textContent;
  results.style.minHeight = `${results.offsetHeight}px`;  // so that the page does not jump
  for (const chart of charts) chart.finalize();
  results.innerHTML = html;
  $("summary").replaceChildren(...results.querySelectorAll("h1, .headlines"));
  wireFloor($("floor"), time);
  charts = await drawCharts(results);
  results.style.minHeight = "";
}

function offer(select, anything, names) {
  const chosen = select.value;
  select.replaceChildren(new Option(anything, ""), ...names.map(name => new Option(name, name, false, name === chosen)));
}

function buildRoster() {
  const hours = Array.from({length: 24}, (_, hour) => String(hour).padStart(2, "0"));
  const rows = checkpoints.map(({name, most}) => make("tr", {}, make("th", {scope: "row"}, name), ...hours.map(hour =>
    make("td", {}, make("input", {type: "number", min: 0, max: most ?? "", ariaLabel: `Lanes at ${name} from ${hour}:00`})))));
  $("roster").querySelector("table").replaceChildren(make("tr", {}, make("td", {}), ...hours.map(hour => make("th", {scope: "col"}, hour))), ...rows);
  showControls();
}

function showControls() {
  for (const output of document.querySelectorAll(".slider output")) {
    const value = +$(output.htmlFor.value).value;
    output.textContent = value ? `${value > 0 ? "+" : "−"}${Math.abs(value)}${output.dataset.unit}` : "As forecast";
  }
  $("flights-span").hidden = !$("disruption").value;
  $("closed-span").hidden = !$("closed").value;
  rosterRows().forEach((inputs, number) => inputs.forEach((input, hour) => {
    const {name, lanes: usual} = checkpoints[number];
    input.value = (Object.hasOwn(lanes, name) ? lanes[name] : usual)[hour];
    input.classList.toggle("changed", +input.value !== usual[hour]);
  }));
}

const rosterRows = () => [...$("roster").querySelectorAll("tr:has(input)")].map(row => [...row.querySelectorAll("input")]);

function showFile(role, name) {
  const drop = $(role).parentElement, label = drop.querySelector("span");
  label.textContent = name || label.dataset.hint;
  drop.classList.toggle("filled", Boolean(name));
  drop.querySelector("button").hidden = !name;
  if (role === "schedule") hasSchedule = Boolean(name);
}

// What the last files showed no longer holds.
function startAfresh() {
  [checkpoints, lanes, $("planned").textContent] = [[], {}, ""];
  for (const id of ["summary", "results", "airline", "checkpoint"]) $(id).replaceChildren();
  $("roster").querySelector("table").replaceChildren();
  $("welcome").hidden = false;
  $("roster").hidden = document.querySelector("fieldset").disabled = true;
  return hasSchedule ? show() : undefined;
}

function putFile(role, file) {
  enqueue("Reading and simulating…", async () => {
    if (file?.size > MOST_MB * 1e6) throw {field: role, message: `That is over the limit of ${MOST_MB} MB.`};
    await send(`files/${role}?filename=${encodeURIComponent(file?.name ?? "")}`, file ?? {}, "PUT");
    showFile(role, file?.name);
    if (role !== "terminal") $("date").value = "";
    await startAfresh();
  });
}

for (const drop of document.querySelectorAll(".drop")) {
  const {role} = drop.dataset;
  $(role).addEventListener("change", event => {
    event.stopPropagation();
    putFile(role, $(role).files[0]);
    $(role).value = "";
  });
  drop.querySelector("button").addEventListener("click", () => putFile(role, null));
  drop.addEventListener("dragover", event => { event.preventDefault(); drop.classList.add("over"); });
  drop.addEventListener("dragleave", () => drop.classList.remove("over"));
  drop.addEventListener("drop", event => {
    event.preventDefault();
    drop.classList.remove("over");
    if (event.dataTransfer.files.length) putFile(role, event.dataTransfer.files[0]);
  });
}

$("example").addEventListener("click", () => enqueue("Simulating the example…", async () => {
  const names = await (await send("use_example", {})).json();
  for (const role of ["schedule", "counts", "terminal"]) showFile(role, names[role]);
  $("inputs").reset();
  await startAfresh();
}));

for (const form of document.forms) {
  form.addEventListener("submit", event => event.preventDefault());
  form.addEventListener("change", () => { $("planned").textContent = ""; redraw(); });
}
$("what-if").addEventListener("input", showControls);
$("what-if").addEventListener("reset", () => { [lanes, $("planned").textContent] = [{}, ""]; setTimeout(redraw); });

$("roster").querySelector("table").addEventListener("change", () => {
  const edited = rosterRows().map((inputs, number) => [checkpoints[number].name, inputs.map(input => +input.value)]);
  lanes = Object.fromEntries(edited.filter(([, counts], number) => String(counts) !== String(checkpoints[number].lanes)));
  $("planned").textContent = "";
  redraw();
});

$("plan").addEventListener("click", () => enqueue("Planning…", async () => {
  const best = await (await send("plan", question())).json();
  lanes = best.lanes;
  showControls();
  await show();
  const share = (100 * best.share).toFixed(1);
  $("planned").textContent = `${best.met ? "" : "Out of reach with these lanes. "}${best.hours} lane-hours give ${share}%.`;
}));

for (const [route, extension] of [["report", "html"], ["workbook", "xlsx"]]) {
  $(route).addEventListener("click", () => enqueue("Writing…", async () => {
    const href = URL.createObjectURL(await (await send(route, question())).blob());
    make("a", {href, download: `wayworks-${$("date").value}.${extension}`}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }));
}

showControls();
