// What the app's scripts share.

/** @param {string} id */
export function part(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`#${id} is missing`);
  return found;
}

/**
 * The server's answer. With a `body`, the request changes something.
 * @param {string} address
 * @param {object} [body]
 */
export async function ask(address, body) {
  const change = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(address, body && change).catch(() => {
    throw new Error("The server does not answer. Is tournoi serve still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * A page, as the server has it now.
 * @param {string} address
 */
export async function fetchPage(address) {
  return new DOMParser().parseFromString(await (await ask(address)).text(), "text/html");
}

/** @param {unknown} why */
export function complain(why) {
  part("notice").textContent = why instanceof Error ? why.message : String(why);
}

/** @param {object} order */
export async function openTable(order) {
  part("notice").textContent = "Getting the players ready…";
  const { address } = await (await ask("/tables", order)).json();
  part("notice").textContent = "";
  location.assign(address);
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
