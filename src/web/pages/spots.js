// Makes a move out of clicks on the picture, or on buttons where it has no spots for them.

import { part } from "./server.js";

/** @typedef {{ move: string, spots: string[] }} Option */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Option[]} */
let options = [];
/** The spots that have been picked so far. @type {string[]} */
let picked = [];
/** @type {(move: string) => void} */
let play = () => {};

const allSpots = () => [...part("board").querySelectorAll("[data-spot]")].filter((spot) => spot instanceof HTMLElement || spot instanceof SVGElement);
const fitting = () => options.filter(({ spots }) => picked.every((spot, place) => spots[place] === spot));
const firstSpots = () => [...new Set(options.flatMap(({ spots }) => spots.slice(0, 1)))];

/** Where only one piece can move, it is picked already. */
function putDown() {
  const isForced = firstSpots().length === 1 && options.every(({ spots }) => spots.length > 1);
  picked = isForced ? firstSpots() : [];
}

function mark() {
  const next = fitting().map(({ spots }) => spots[picked.length]);
  for (const spot of allSpots()) {
    const name = spot.dataset.spot ?? "";
    const isOpen = next.includes(name) || firstSpots().includes(name);
    spot.classList.toggle("is-open", isOpen);
    spot.classList.toggle("is-chosen", picked.includes(name));
    spot.classList.toggle("is-target", picked.length > 0 && next.includes(name));
    spot.role = isOpen ? "button" : "img";
    spot.tabIndex = isOpen ? 0 : -1;
    spot.ariaLabel = [name, spot.dataset.piece].filter(Boolean).join(", ");
  }
}

/** @param {string} name */
function pick(name) {
  if (fitting().some(({ spots }) => spots[picked.length] === name)) {
    picked.push(name);
  } else if (firstSpots().includes(name) && picked[0] !== name) {
    picked = [name];
  } else {
    putDown();
  }
  const whole = fitting().find(({ spots }) => spots.length > 0 && spots.length === picked.length);
  if (whole) play(whole.move);
  else mark();
}

/**
 * @param {Option[]} offered
 * @param {(move: string) => void} onMove
 */
export function offer(offered, onMove) {
  options = offered;
  play = onMove;
  putDown();
  mark();
  const hasSpots = allSpots().length > 0;
  const button = (/** @type {Option} */ { move }) =>
    Object.assign(document.createElement("button"), { textContent: move, onclick: () => play(move) });
  part("moves").replaceChildren(...options.filter(({ spots }) => !hasSpots || spots.length === 0).map(button));
}

/** @param {string[]} moves */
export function highlight(moves) {
  const spots = options.find(({ move }) => move === moves[0])?.spots ?? [];
  allSpots().forEach((spot) => spot.classList.toggle("is-hinted", spots.includes(spot.dataset.spot ?? "")));
  for (const button of part("moves").children) button.classList.toggle("is-hinted", moves.includes(button.textContent));
}

export function focusFirst() {
  const first = ["#board .is-target", "#board .is-open", "#moves button"].map((kind) => document.querySelector(kind)).find(Boolean);
  if (first instanceof HTMLElement || first instanceof SVGElement) first.focus({ preventScroll: true });
}

/**
 * The spot or button that lies nearest in a direction.
 * @param {Element} from
 * @param {[number, number]} direction
 */
function neighbour(from, [right, down]) {
  const here = from.getBoundingClientRect();
  const others = [...allSpots(), ...part("moves").querySelectorAll("button")].map((other) => {
    const { left, top } = other.getBoundingClientRect();
    const ahead = (left - here.left) * right + (top - here.top) * down;
    const aside = Math.abs((left - here.left) * down) + Math.abs((top - here.top) * right);
    return { other, ahead, distance: ahead + 3 * aside };
  });
  return others.filter(({ ahead }) => ahead > 1).sort((a, b) => a.distance - b.distance)[0]?.other;
}

/** @param {Event} event */
const spotOf = ({ target }) => (target instanceof Element ? target.closest("[data-spot]")?.getAttribute("data-spot") : null);

part("board").onclick = (event) => pick(spotOf(event) ?? "");
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const spot = spotOf(event);
  if (key in ARROWS && !event.altKey && !event.metaKey && target instanceof Element) {
    if (spot || target.closest("#moves")) neighbour(target, ARROWS[key])?.focus();
    else focusFirst();
  } else if (spot && (key === "Enter" || key === " ")) {
    pick(spot);
  } else if (key === "Escape") {
    pick("");
  } else {
    return;
  }
  event.preventDefault();
});
