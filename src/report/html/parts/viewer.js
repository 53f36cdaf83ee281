// Steps through games. The address holds the game and the move, so Back and links keep them.

import { drawArrows, drawBoard, slide } from "./board.js";

/** @typedef {{ story: string, opening?: boolean, spots?: string[], picture?: string, drawing?: string, view?: string }} Frame */
/** @typedef {{ number: number | null, first: number, frames: Frame[], verdict: string | null }} ShownGame */
/** @typedef {{ chance: number | null, value: string | null, mistake: string | null, better: string[] }} Insight */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`#${id} is missing`);
  return found;
}

/** @param {string} id */
const part = (id) => element(id, HTMLElement);

const menu = element("game", HTMLSelectElement);
const slider = element("step", HTMLInputElement);
const story = element("story", HTMLOListElement);
/** @type {ShownGame[]} */
const games = JSON.parse(part("games").textContent);
/** @type {Insight[]} */
let insights = [];
let shownStep = 0;

/** A game's number in the run. Feedback that hides those has its own. */
const numbers = games.map(({ number }, place) => number ?? place + 1);

/**
 * @param {Frame} frame
 * @param {number} step
 */
function line(frame, step) {
  const item = document.createElement("li");
  item.textContent = (frame.opening ? "(opening) " : "") + frame.story;
  item.onclick = () => show(step);
  const mistake = insights[step]?.mistake;
  if (mistake) {
    item.classList.add("mistake");
    item.append(Object.assign(document.createElement("em"), { textContent: mistake }));
  }
  return item;
}

function listMoves() {
  const { first, frames } = games[menu.selectedIndex];
  story.start = first;
  story.replaceChildren(...frames.map(line));
  slider.max = String(frames.length - 1);
}

/** The steps of the nearest mistakes before and after the one shown. Where there is none, it is -1. */
const nearestMistakes = () => [
  insights.findLastIndex(({ mistake }, step) => mistake && step < shownStep),
  insights.findIndex(({ mistake }, step) => mistake && step > shownStep),
];

/**
 * @param {Frame[]} frames
 * @param {number} step
 */
function showPosition(frames, step) {
  const last = frames.slice(0, step + 1).findLast((frame) => frame.picture ?? frame.drawing);
  const spots = frames[step].spots ?? [];
  drawBoard(last?.picture, last?.drawing);
  if (step === shownStep + 1) slide(spots);
  if (insights[step]?.mistake) {
    drawArrows([{ spots, kind: "played" }, { spots: insights[step].better, kind: "better" }]);
  }
  shownStep = step;
  const [earlier, later] = nearestMistakes();
  part("previous-mistake").ariaDisabled = String(earlier < 0);
  part("next-mistake").ariaDisabled = String(later < 0);
  part("latest").replaceChildren(...line(frames[step], step).childNodes);
}

/** @param {number} wanted */
function show(wanted) {
  const { first, frames, verdict } = games[menu.selectedIndex];
  const step = Math.min(Math.max(wanted, 0), frames.length - 1);
  const isLast = step === frames.length - 1;
  slider.valueAsNumber = step;
  // A disabled button would lose the focus.
  part("previous").ariaDisabled = String(step === 0);
  part("next").ariaDisabled = String(isLast);
  showPosition(frames, step);
  part("verdict").textContent = isLast ? verdict : "";
  part("seen").hidden = !frames[step].view;
  part("view").textContent = frames[step].view ?? "";
  story.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = /** @type {HTMLElement} */ (story.children[step]);
  current.ariaCurrent = "step";
  story.scrollTop = current.offsetTop - story.clientHeight / 2;
  drawChances(step);
  const place = games.length > 1 ? `game=${numbers[menu.selectedIndex]}&` : "";
  if (step > 0 || menu.selectedIndex > 0 || location.hash) {
    history.replaceState(null, "", `#${place}move=${first + step}`);
  }
}

/** @param {number} step */
function drawChances(step) {
  if (insights.length === 0) return;
  const x = (/** @type {number} */ place) => (1000 * place) / Math.max(Number(slider.max), 1);
  const points = insights.flatMap(({ chance }, place) => (chance === null ? [] : `${x(place)},${100 - 100 * chance}`));
  const marks = insights.flatMap(({ mistake }, place) => (mistake ? `M${x(place)} 0V100` : []));
  element("chances", SVGSVGElement).innerHTML = `<polygon points="0,100 ${points.join(" ")} ${x(insights.length - 1)},100"/>
    <path class="marks" d="${marks.join("")}"/><path class="cursor" d="M${x(step)} 0V100"/>`;
  const known = step < insights.length ? insights.slice(0, step + 1) : [];
  part("value").textContent = known.findLast((insight) => insight.value)?.value ?? "";
}

function showAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const wanted = address.get("game");
  const chosen = wanted === null ? 0 : numbers.indexOf(Number(wanted));
  menu.selectedIndex = Math.max(chosen, 0);
  part("absent").hidden = chosen >= 0;
  part("absent").textContent = `Game ${wanted} is not on this page, so the first one is shown.`;
  listMoves();
  show(chosen < 0 ? 0 : (Number(address.get("move")) || 0) - games[chosen].first);
  if (wanted !== null) part("viewer").scrollIntoView();
}

/** @param {Insight[]} known The notes on the first frames. */
export function showInsights(known) {
  insights = known;
  part("values").hidden = insights.filter((insight) => insight.chance !== null).length < 2;
  listMoves();
  show(shownStep);
}

/** @param {number} step */
const showMistake = (step) => step >= 0 && show(step);

menu.onchange = () => {
  part("absent").hidden = true;
  listMoves();
  show(0);
};
slider.oninput = () => show(slider.valueAsNumber);
part("previous").onclick = () => show(slider.valueAsNumber - 1);
part("next").onclick = () => show(slider.valueAsNumber + 1);
part("previous-mistake").onclick = () => showMistake(nearestMistakes()[0]);
part("next-mistake").onclick = () => showMistake(nearestMistakes()[1]);
element("chances", SVGSVGElement).onclick = (event) => {
  const box = element("chances", SVGSVGElement).getBoundingClientRect();
  show(Math.round(((event.clientX - box.left) / box.width) * Number(slider.max)));
};
document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const isOwn = event.target === document.body || event.target instanceof HTMLButtonElement;
  if (by && isOwn && !event.altKey && !event.metaKey) show(slider.valueAsNumber + by);
});
for (const link of document.querySelectorAll("a.keeps-move")) {
  if (link instanceof HTMLAnchorElement) link.onclick = () => void (link.hash = location.hash);
}
addEventListener("hashchange", showAddress);
showAddress();
