/** A file's form. Edits are saved as soon as they make a valid file, and until then they outlast a reload. */
import {morphChildren, parsed} from "./morph.js";
import {ask, reasonFor} from "./server.js";

const drafts = new Map();
let queue = Promise.resolve();  // so that edits arrive in order, whatever view is shown by then

/** The edits of a file that are not yet saved, and the digest of the file that they were made to. */
function draftOf(file) {
  if (!drafts.has(file)) drafts.set(file, JSON.parse(sessionStorage.getItem(file)) ?? {base: "", edits: []});
  return drafts.get(file);
}

export class FileForm extends HTMLElement {
  connectedCallback() {
    this.replaceChildren(parsed(`
      <div></div>
      <div class="saving"><span role="status"></span><button type="button">Drop my edits</button></div>`));
    [this.fields, this.footer] = this.children;
    this.draft = draftOf(this.dataset.file);
    this.dataset.state = "loading";
    this.footer.lastElementChild.addEventListener("click", () => this.#drop());
    this.fields.addEventListener("change", ({target}) => this.#edit(target));
    this.fields.addEventListener("input", ({target}) => {
      if (target.type === "range") target.nextElementSibling.value = target.value;
    });
    this.fields.addEventListener("click", ({target}) => {
      const button = target.closest("button[data-action]");
      if (button) this.#edit(button);
    });
  }

  shows(other) {
    return other.dataset.file === this.dataset.file && other.dataset.part === this.dataset.part;
  }

  get isSaved() {
    return !this.draft.edits.length;
  }

  get #typed() {
    return this.fields.contains(document.activeElement) && document.activeElement.isTyped ? document.activeElement : null;
  }

  /** Before the form goes, take in what is being typed. */
  keepTyped() {
    if (this.#typed) this.#note(this.#typed);
  }

  /** Send any edits, and show the file as it then is. It gives the server's answer, if there is one. */
  load() {
    return queue = queue.then(() => this.#exchange());
  }

  #note(control) {
    const {action = "set", path} = control.dataset;
    this.draft.edits.push({action, path: JSON.parse(path), text: control.value});
    control.isTyped = false;
    this.#store();
  }

  async #edit(control) {
    if (this.isReshaping) return;
    this.isReshaping = control.matches("button");  // until then, the paths of rows are not known
    this.fields.classList.toggle("reshaping", this.isReshaping);
    this.#note(control);
    this.#say("saving", "Saving…");
    this.dispatchEvent(new Event("editing", {bubbles: true}));
    const answer = await this.load();
    if (control.matches("button") || !this.draft.edits.length) this.isReshaping = false;
    this.fields.classList.toggle("reshaping", this.isReshaping);
    document.dispatchEvent(new CustomEvent("edited", {detail: answer}));
  }

  async #drop() {
    this.draft.edits = [];
    this.#store();
    document.dispatchEvent(new CustomEvent("edited", {detail: await this.load()}));
  }

  async #exchange() {
    const {draft} = this, {file, part} = this.dataset, sent = draft.edits.length;
    let answer;
    try {
      answer = await ask("/api/form", {json: {file, part, ...draft}});
    } catch (error) {
      this.#say(sent ? "unsaved" : "faulty", `${sent ? "Not saved. " : ""}${reasonFor(error)}`);
      return null;
    }
    const isLatest = draft.edits.length === sent;
    if (answer.saved) draft.edits.splice(0, sent);
    // What is being typed was meant for the file as it was, so it must not pass for an edit of a newer one.
    const isBehind = !sent && answer.base !== draft.base && (this.#typed || !isLatest);
    if (answer.saved || (!sent && !isBehind)) draft.base = answer.base;
    this.#store();
    if (isLatest && !isBehind) {
      if (!(answer.conflict || this.#typed) || !this.fields.hasChildNodes()) morphChildren(this.fields, parsed(answer.html));
      drawCharts(this.fields);  // for its cue on tables that scroll
      this.#report(answer, sent);
    }
    return answer;
  }

  #report({problem, conflict, saved}, sent) {
    const typed = this.draft.edits.filter(({action, text}) => action === "set" && text).map(({text}) => text);
    if (conflict) this.#say("unsaved", `Not saved. ${problem}${typed.length ? ` You had entered ${typed.join("; ")}.` : ""}`);
    else if (problem) this.#say(sent ? "unsaved" : "faulty", `${sent ? "Not saved yet" : "This file has a fault"}: ${problem}`);
    else if (saved || this.dataset.state !== "saved") this.#say("saved", saved || this.dataset.state === "saving" ? "Saved" : "");
  }

  #say(state, text) {
    this.dataset.state = state;
    this.footer.firstElementChild.textContent = text;
  }

  #store() {
    if (this.isSaved) sessionStorage.removeItem(this.dataset.file);
    else sessionStorage.setItem(this.dataset.file, JSON.stringify(this.draft));
  }
}
