/** Make the page like new HTML and touch nothing else, so that focus, typing and scrolling go on. */

export function morphChildren(old, fresh) {
  const olds = [...old.childNodes], news = [...fresh.childNodes];
  news.forEach((node, at) => olds[at] ? morph(olds[at], node) : old.append(node));
  olds.slice(news.length).forEach(node => node.remove());
}

export function morph(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.type !== fresh.type || old.shows?.(fresh) === false) return old.replaceWith(fresh);
  if (old.nodeType !== Node.ELEMENT_NODE) return old.nodeValue === fresh.nodeValue || (old.nodeValue = fresh.nodeValue);
  if (old.shows) return Object.assign(old.dataset, fresh.dataset);  // our own elements fill themselves
  const isOpened = name => name === "open" && old.className === fresh.className;
  for (const {name} of [...old.attributes]) if (!fresh.hasAttribute(name) && !isOpened(name)) old.removeAttribute(name);
  for (const {name, value} of fresh.attributes) if (old.getAttribute(name) !== value && !isOpened(name)) old.setAttribute(name, value);
  const value = fresh.value;
  morphChildren(old, fresh);
  if (old.matches("input:not([type=file]), select, textarea") && !old.isTyped && old.value !== value) old.value = value;
}

export function parsed(html) {
  return Object.assign(document.createElement("template"), {innerHTML: html}).content;
}

// What is typed and not yet entered is the user's.
document.addEventListener("input", event => { event.target.isTyped = true; }, true);
document.addEventListener("change", ({target}) => { target.isTyped = Boolean(target.form); }, true);
document.addEventListener("focusout", ({target}) => { target.isTyped &&= Boolean(target.form); }, true);
document.addEventListener("submit", ({target}) => { for (const each of target.elements) each.isTyped = false; }, true);
