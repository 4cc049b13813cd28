/** A panel of figures. They are shown as current only while they answer the present files and address. */
import {parsed} from "./morph.js";
import {Refusal, ask, reasonFor, request, toast} from "./server.js";

export class FigurePanel extends HTMLElement {
  #asking = new AbortController();

  connectedCallback() {
    this.replaceChildren(parsed(`
      <div class="progress"><span role="status"></span><progress max="1"></progress><button type="button"></button></div>
      <div class="figures"></div>`));
    [this.status, this.bar, this.button] = this.firstElementChild.children;
    this.figures = this.lastElementChild;
    this.button.addEventListener("click", () => this.dataset.state === "stopped" ? this.load() : this.stop("Cancelled."));
    this.figures.addEventListener("click", ({target}) => {
      const file = target.closest("[data-download]")?.dataset.download;
      if (file) this.#download(file).catch(error => toast(reasonFor(error)));
    });
    this.outdate();
  }

  disconnectedCallback() {
    this.#asking.abort();
  }

  shows(other) {
    return other.dataset.name === this.dataset.name;
  }

  /** Something has changed, and new figures will follow. */
  outdate() {
    this.#enter("working", this.figures.hasChildNodes() ? "Out of date. Updating…" : "Reading the files…", "Cancel");
    this.bar.removeAttribute("value");
  }

  /** No figures will follow until something else happens. */
  stop(reason, remedy = "Try again") {
    this.#enter("stopped", reason, remedy);
    this.figures.replaceChildren();
    this.html = null;
  }

  async load() {
    this.outdate();
    const {signal} = this.#asking;
    try {
      let answer;
      while (!("html" in (answer = await ask(this.#path(""), {signal})))) {
        this.status.textContent = `${this.figures.hasChildNodes() ? "Out of date. " : ""}${answer.label}…`;
        if (answer.share) this.bar.value = answer.share;
      }
      if (answer.html !== this.html) this.#fill(answer.html);
      this.#mark("drawing");
      await drawCharts(this.figures);
      if (!signal.aborted) this.#mark("current");
      this.style.minHeight = "";
    } catch (error) {
      if (!signal.aborted) this.stop(error instanceof TypeError || error instanceof Refusal ? reasonFor(error) : `${error}`);
    }
  }

  #fill(html) {
    const time = this.querySelector("#floor output")?.textContent;
    this.style.minHeight = `${this.offsetHeight}px`;  // so that the page does not jump while charts are drawn
    this.figures.replaceChildren(parsed(this.html = html));
    const floor = this.querySelector("#floor");
    if (floor) wireFloor(floor, time);
  }

  #enter(state, status, button) {
    this.#asking.abort();
    this.#asking = new AbortController();
    this.#mark(state);
    this.status.textContent = status;
    this.button.textContent = button;
    this.button.hidden = !button;
  }

  #mark(state) {
    this.dataset.state = state;
    this.ariaBusy = state === "working" || state === "drawing";
    this.figures.inert = state === "working";
  }

  #path(rest) {
    return `/api/panels/${this.dataset.name}${rest}?${this.dataset.query}`;
  }

  async #download(file) {
    const answer = await request(this.#path(`/downloads/${encodeURIComponent(file)}`));
    const download = decodeURIComponent(answer.headers.get("Content-Disposition").split("''")[1]);
    const href = URL.createObjectURL(await answer.blob());
    Object.assign(document.createElement("a"), {href, download}).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}
