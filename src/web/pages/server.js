// The helpers that the app's scripts share.

/** @param {string} id */
export function elementById(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`#${id} is missing`);
  return found;
}

/**
 * Sends a request and returns the response. With a `body`, the request is a POST.
 * @param {string} address
 * @param {object} [body]
 */
export async function callServer(address, body) {
  const change = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(address, body && change).catch(() => {
    throw new Error("The server does not answer. Is tournoi serve still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * Fetches and parses the current version of a page.
 * @param {string} address
 */
export async function fetchPage(address) {
  return new DOMParser().parseFromString(await (await callServer(address)).text(), "text/html");
}

/** @param {unknown} why */
export function showError(why) {
  elementById("notice").textContent = why instanceof Error ? why.message : String(why);
}

/** @param {object} order */
export async function openTable(order) {
  elementById("notice").textContent = "Getting the players ready…";
  const { address } = await (await callServer("/tables", order)).json();
  elementById("notice").textContent = "";
  location.assign(address);
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
