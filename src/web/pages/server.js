// The helpers that the app's scripts share.

const PROGRESS_MS = 700;

/** A request that got no answer, and may be worth sending again. */
export class NoAnswer extends Error {}

/** @param {string} id */
export function elementById(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`#${id} is missing`);
  return found;
}

/**
 * Sends a request and returns the response's text. With a `body`, the request is a POST.
 * @param {string} address
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 */
async function fetchText(address, body, signal) {
  const change = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const fail = () => Promise.reject(new NoAnswer("The server does not answer. Is tournoi serve still running?"));
  const response = await fetch(address, { ...(body && change), signal }).catch(fail);
  const text = await response.text().catch(fail);
  if (!response.ok) throw new Error(`${text.charAt(0).toUpperCase()}${text.slice(1)}${text.endsWith("?") ? "" : "."}`);
  return text;
}

/**
 * @param {string} address
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 */
export const fetchData = async (address, body, signal) => JSON.parse(await fetchText(address, body, signal));

/**
 * Fetches and parses the current version of a page.
 * @param {string} address
 */
export const fetchPage = async (address) => new DOMParser().parseFromString(await fetchText(address), "text/html");

/**
 * Waits for a slow request, and meanwhile says what the server is preparing.
 * @template T
 * @param {Promise<T>} request
 * @param {(text: string) => void} say
 */
export async function withProgress(request, say) {
  let isWaiting = true;
  const timer = setInterval(async () => {
    const sentences = await fetchData("/progress").catch(() => []);
    if (isWaiting && sentences.length > 0) say(sentences.join(" "));
  }, PROGRESS_MS);
  try {
    return await request;
  } finally {
    isWaiting = false;
    clearInterval(timer);
  }
}

/** @param {unknown} message A text or an error. */
export function showNotice(message) {
  elementById("notice").textContent = message instanceof Error ? message.message : String(message);
}

let isOpening = false;

/** @param {object} order */
export async function openTable(order) {
  if (isOpening) return;
  isOpening = true;
  showNotice("Getting the players ready…");
  try {
    const { address } = await withProgress(fetchData("/tables", order), showNotice);
    showNotice("");
    location.assign(address);
  } finally {
    isOpening = false;
  }
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
