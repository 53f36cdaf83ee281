// Keeps a page of runs or games up to date, and applies its filters.

import { elementById, fetchData, fetchPage, pause, showNotice } from "./server.js";
import { update } from "./update.js";

const CHECK_MS = 2000;

const live = elementById("live");
/** Only the latest load may change the page. */
let loads = 0;

/**
 * Shows the page at an address. A search of its games goes on until the list is full.
 * @param {string} address
 * @param {boolean} showsSteps Whether to show the list while it grows.
 */
async function load(address, showsSteps) {
  const own = ++loads;
  const page = await fetchPage(address);
  const show = () => update(live, page.getElementById("live") ?? live);
  while (own === loads) {
    const more = page.querySelector("a[data-is-searching]");
    const wanted = Number(more?.getAttribute("data-games-per-page"));
    if (!more || page.querySelectorAll("#found > li").length >= wanted) return show();
    if (showsSteps) show();
    const next = await fetchPage(more.getAttribute("href") ?? "");
    page.getElementById("found")?.append(...next.querySelectorAll("#found > li"));
    more.replaceWith(next.getElementById("more") ?? "");
  }
}

const isCutOff = () => document.body.matches(".is-cut-off");

async function isOutdated() {
  const { stamp, stampAddress } = live.querySelector("#status") ? elementById("status").dataset : {};
  return !stampAddress || isCutOff() || live.querySelector("#reading") || stamp !== (await fetchData(stampAddress));
}

/** @param {unknown} [why] What keeps the page from following, if anything does. */
function showConnection(why) {
  showNotice(why instanceof Error ? `${why.message} This page may be out of date.` : "");
  document.body.classList.toggle("is-cut-off", Boolean(why));
}

/** The filters' loads, which the regular ones wait for. */
let filtering = Promise.resolve();

async function follow() {
  for (;;) {
    await pause(live.querySelector("#reading") && !isCutOff() ? 0 : CHECK_MS);
    if (document.hidden) {
      await pause(CHECK_MS);
      continue;
    }
    try {
      if (await isOutdated()) await filtering.then(() => load(location.href, false)).then(() => showConnection());
    } catch (why) {
      showConnection(why);
    }
  }
}

/** @param {Event} event */
function filter(event) {
  const form = live.querySelector("form");
  if (!form) return;
  event.preventDefault();
  const fields = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
  history.pushState(null, "", `?${new URLSearchParams(fields)}`);
  filtering = load(location.href, true).catch(showConnection);
}

live.onchange = live.onsubmit = filter;
addEventListener("popstate", () => location.reload());
if (live.querySelector("a[data-is-searching]")) filtering = load(location.href, true).catch(showConnection);
void follow();
