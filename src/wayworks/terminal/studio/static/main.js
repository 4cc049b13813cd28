/** What links, controls, buttons and dropped files do. Each says so itself, in its `data-` attributes. */
import {Refusal, ask, reasonFor, toast} from "./server.js";
import {changing, go, show} from "./view.js";

function on(type, selector, handle) {
  document.addEventListener(type, event => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

/** Change something in the project, and show what follows. */
function change(send, then) {
  toast("");
  return changing(async () => {
    let address;
    try {
      address = (await send()).go ?? then;
    } catch (error) {
      toast(reasonFor(error));
    }
    await (address ? go(address) : show());
  });
}

function upload(drop, files) {
  const mostMb = +document.getElementById("frame").dataset.mostMb, [file] = files;
  if (!file) return;
  const address = new URL(drop.dataset.put, location);
  address.searchParams.set("name", file.name);
  for (const each of drop.parentElement.querySelectorAll("[data-with]")) address.searchParams.set(each.dataset.with, each.value);
  const options = {method: "PUT", body: file, headers: {"If-Match": drop.dataset.base}};
  const isSeveral = files.length > 1;
  change(() => {
    if (isSeveral) throw new Refusal("Add one file at a time.");
    if (file.size > mostMb * 1e6) throw new Refusal(`That is over the limit of ${mostMb} MB. Put it in the project's folder yourself.`);
    return ask(address, options);
  });
}

on("click", "a[href^='/']:not([download])", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  toast("");
  go(link.href);
});
on("click", "#menu", button => { button.ariaExpanded = button.ariaExpanded !== "true"; });
on("click", "#toast button", () => toast(""));

on("change", "[data-address]", control => {
  if (control.type === "date" && control.value < "1900") return;  // it is still being typed
  const address = new URL(location), key = control.dataset.address;
  if (control.value) address.searchParams.set(key, control.value);
  else address.searchParams.delete(key);
  go(address);
});

on("submit", "form[data-post]", (form, event) => {
  event.preventDefault();
  const json = Object.fromEntries(new FormData(form));
  change(() => ask(form.dataset.post, {json}), form.closest("[data-then]")?.dataset.then);
});

on("change", ".drop", (drop, {target}) => {
  upload(drop, target.files);
  target.value = "";
});

// A file that misses its place must not take the page away.
const dropAt = event => event.target.closest?.(".drop") ?? event.target.closest?.(".role")?.querySelector(".drop");
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, event => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const drop = dropAt(event);
    drop?.classList.toggle("over", type === "dragover");
    if (type === "drop") drop ? upload(drop, event.dataTransfer.files) : toast("Drop a file on its own place in Files.");
  });
}
