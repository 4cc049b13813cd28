/** Requests, and telling the user of those that fail. */

export class Refusal extends Error {}

/** The answer, if it is a good one. A refusal has the server's own words. */
export async function request(path, {json, ...options} = {}) {
  if (json) Object.assign(options, {body: JSON.stringify(json), headers: {"Content-Type": "application/json"}});
  const answer = await fetch(path, {method: "POST", ...options});
  if (answer.ok) return answer;
  const {message} = await answer.json().catch(() => ({}));
  throw new Refusal(message ?? "Something went wrong in the server. Its own window has the details.");
}

export const ask = async (path, options) => (await request(path, options)).json();

export const reasonFor = error => error instanceof Refusal ? error.message : "The server does not answer.";

export function toast(text) {
  const box = document.getElementById("toast");
  box.firstElementChild.textContent = text;
  box.hidden = !text;
}
