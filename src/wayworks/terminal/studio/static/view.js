/** The view that is shown. It follows the address, and the project's files wherever they are changed. */
import {FileForm} from "./form.js";
import {morph} from "./morph.js";
import {FigurePanel} from "./panel.js";
import {ask, toast} from "./server.js";

const WATCH_MS = 1000, PATIENCE_MS = 20_000;

customElements.define("figure-panel", FigurePanel);
customElements.define("file-form", FileForm);

const frame = () => document.getElementById("frame");
const viewAddress = () => location.pathname + location.search;
const panels = () => [...document.querySelectorAll("figure-panel")];
const forms = () => [...document.querySelectorAll("file-form")];

let stamp = frame().dataset.stamp;  // of the files that the view shows
let framed = viewAddress();
let isBehind = false;  // whether its frame is yet to catch up with the address or the files
let framing = new AbortController(), busy = 0;

/** While the page itself changes files, the watch leaves them alone. */
export async function changing(work) {
  busy += 1;
  document.body.ariaBusy = true;
  try {
    return await work();
  } finally {
    document.body.ariaBusy = Boolean(--busy);
  }
}

export function go(address) {
  const isOtherView = new URL(address, location).pathname !== location.pathname;
  if (new URL(address, location).href !== location.href) history.pushState(null, "", address);
  return show().then(() => isOtherView && scrollTo(0, 0));
}

/** Bring everything up to date. */
export function show() {
  return changing(async () => {
    isBehind = true;
    panels().forEach(panel => panel.outdate());
    if (!await loadFrame()) return;
    isBehind = false;
    await fill();
  });
}

async function loadFrame() {
  framing.abort();
  const {signal} = framing = new AbortController();
  let page;
  try {
    page = new DOMParser().parseFromString(await (await fetch(location, {signal})).text(), "text/html");
  } catch {
    if (!signal.aborted) setOffline(true);
    return false;
  }
  const fresh = page.getElementById("frame"), viewOf = root => root.querySelector("main").dataset.view;
  if (!fresh) {
    panels().forEach(panel => panel.stop("This view cannot be shown. Reload the page to see why.", ""));
    return false;
  }
  page.querySelectorAll("noscript").forEach(each => each.remove());
  stamp = fresh.dataset.stamp;
  framed = viewAddress();
  document.title = page.title;
  if (viewOf(fresh) !== viewOf(document)) document.querySelector("main").replaceWith(fresh.querySelector("main").cloneNode(true));
  morph(frame(), fresh);
  return true;
}

async function fill() {
  drawCharts(frame());
  const loading = Promise.all(forms().map(form => form.load()));
  if (!forms().every(form => form.isSaved)) await loading;
  loadPanels();
  await loading;
}

/** Figures are those of the saved files, so there are none while a form shows something else. */
function loadPanels() {
  if (isBehind) return;
  const isSaved = forms().every(form => form.isSaved);
  for (const panel of panels()) {
    if (isSaved) panel.load();
    else if (!forms().some(form => form.dataset.state === "saving")) panel.stop("There are no figures until your edits are saved.", "");
  }
}

function setOffline(isOffline) {
  document.body.classList.toggle("offline", isOffline);
  if (!isOffline) return;
  stamp = null;
  panels().forEach(panel => panel.stop("There are no figures while the server does not answer.", ""));
}

async function watch() {
  const before = stamp;
  try {
    const now = (await ask("/api/stamp", {method: "GET", signal: AbortSignal.timeout(PATIENCE_MS)})).stamp;
    setOffline(false);
    const isSaving = forms().some(form => form.dataset.state === "saving");
    if (now !== stamp && stamp === before && !busy && !isSaving) await show();
  } catch {
    setOffline(true);
  }
  setTimeout(watch, WATCH_MS);
}

document.addEventListener("editing", () => panels().forEach(panel => panel.outdate()));
document.addEventListener("edited", ({detail}) => changing(async () => {
  if (isBehind) return show();
  loadPanels();
  if (!detail?.saved) return;
  const shown = panels();
  // If more changed than this edit, the stamps differ.
  if (await loadFrame() && (stamp !== detail.stamp || panels().some(each => !shown.includes(each)))) await fill();
}));

addEventListener("popstate", () => {
  if (!isBehind && framed === viewAddress()) return;  // only a jump within a report
  forms().forEach(form => { form.keepTyped(); form.load(); });
  toast("");
  show();
});
addEventListener("pagehide", () => forms().forEach(form => form.keepTyped()));
addEventListener("pageshow", ({persisted}) => persisted && show());

document.querySelectorAll("noscript").forEach(each => each.remove());
changing(fill);
setTimeout(watch, WATCH_MS);
