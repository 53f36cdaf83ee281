// Keeps a page of a run up to date, and continues a search of its games.

import { fetchPage, pause } from "./server.js";

const RETRY_MS = 3000;
const GAMES_PER_PAGE = 50;

/**
 * Replaces the content, and keeps the open sections and the scroll positions.
 * @param {HTMLElement} live
 * @param {HTMLElement} fresh
 */
function refresh(live, fresh) {
  const freshDetails = fresh.querySelectorAll("details");
  live.querySelectorAll("details").forEach((details, place) => {
    freshDetails[place]?.toggleAttribute("open", details.open);
  });
  if (fresh.innerHTML === live.innerHTML) return;
  const scrolled = [...live.querySelectorAll(".scroll")].map((box) => box.scrollLeft);
  live.replaceChildren(...fresh.childNodes);
  live.querySelectorAll(".scroll").forEach((box, place) => (box.scrollLeft = scrolled[place] ?? 0));
}

/** @param {HTMLElement} live */
async function follow(live) {
  for (let again; (again = live.querySelector("[data-again]")); ) {
    await pause(Number(again.getAttribute("data-again")));
    const page = document.hidden ? null : await fetchPage(location.href).catch(() => null);
    const fresh = page?.getElementById("live");
    if (fresh) refresh(live, fresh);
    else await pause(RETRY_MS);
  }
}

/** @param {HTMLElement} found */
async function continueSearch(found) {
  let more = document.querySelector("a[data-is-searching]");
  while (more instanceof HTMLAnchorElement && found.children.length < GAMES_PER_PAGE) {
    const page = await fetchPage(more.href);
    found.append(...page.querySelectorAll("#found > li"));
    more.replaceWith(page.getElementById("more") ?? "");
    more = document.querySelector("a[data-is-searching]");
  }
}

const form = document.querySelector("form[data-submits-itself]");
if (form instanceof HTMLFormElement) form.onchange = () => form.submit();
const live = document.getElementById("live");
if (live) void follow(live);
const found = document.getElementById("found");
if (found) void continueSearch(found);
