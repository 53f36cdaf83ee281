// Builds a move from clicks on the picture's spots (its clickable places), or else on buttons.

import { drawArrows } from "./board.js";
import { allowDragging } from "./drag.js";
import { elementById } from "./server.js";

/** @typedef {{ move: string, spots: string[] }} Option */
/**
 * @typedef {object} Player
 * @property {(move: string, wasDragged: boolean) => void} play
 * @property {(spots: string[]) => unknown} explain Gets spots that begin no move, or none after a good click.
 */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {Option[]} */
let options = [];
/** The spots that have been picked so far. @type {string[]} */
let picked = [];
/** @type {Player} */
let player;

const allSpots = () =>
  [...elementById("board").querySelectorAll("[data-spot]")].filter(
    (spot) => spot instanceof HTMLElement || spot instanceof SVGElement,
  );
const matchingOptions = () => options.filter(({ spots }) => picked.every((spot, place) => spots[place] === spot));
const firstSpots = () => [...new Set(options.flatMap(({ spots }) => spots.slice(0, 1)))];

/** Clears the picked spots. If only one piece can move, that piece stays picked. */
function resetPicked() {
  const isForced = firstSpots().length === 1 && options.every(({ spots }) => spots.length > 1);
  picked = isForced ? firstSpots() : [];
}

function markSpots() {
  const next = matchingOptions().map(({ spots }) => spots[picked.length]);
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

/**
 * @param {string} name
 * @param {boolean} wasDragged
 */
function pick(name, wasDragged = false) {
  if (options.length === 0) return;
  /** @type {string[]} */
  let refused = [];
  if (matchingOptions().some(({ spots }) => spots[picked.length] === name)) {
    picked.push(name);
  } else if (firstSpots().includes(name) && picked[0] !== name) {
    picked = [name];
  } else {
    if (name && name !== picked[0]) refused = [...picked, name];
    resetPicked();
  }
  const whole = matchingOptions().find(({ spots }) => spots.length > 0 && spots.length === picked.length);
  if (whole) return player.play(whole.move, wasDragged);
  markSpots();
  player.explain(refused);
}

/** @param {string} name */
function lift(name) {
  if (options.some(({ spots }) => spots.length > 1 && spots[0] === name)) picked = [name];
  markSpots();
}

/**
 * @param {Option[]} offered
 * @param {Player} asked
 */
export function showOptions(offered, asked) {
  options = offered;
  player = asked;
  resetPicked();
  markSpots();
  const hasSpots = allSpots().length > 0;
  const button = (/** @type {Option} */ { move }) =>
    Object.assign(document.createElement("button"), { textContent: move, onclick: () => player.play(move, false) });
  const needButtons = options.filter(({ spots }) => !hasSpots || spots.length === 0);
  elementById("moves").replaceChildren(...needButtons.map(button));
}

/** @param {string[]} moves */
export function highlight(moves) {
  const spots = options.find(({ move }) => move === moves[0])?.spots ?? [];
  allSpots().forEach((spot) => spot.classList.toggle("is-hinted", spots.includes(spot.dataset.spot ?? "")));
  drawArrows([{ spots, kind: "hint" }]);
  for (const button of elementById("moves").children) {
    button.classList.toggle("is-hinted", moves.includes(button.textContent));
  }
}

export function focusFirst() {
  const first = ["#board .is-target", "#board .is-open", "#moves button"].map((kind) => document.querySelector(kind)).find(Boolean);
  if (first instanceof HTMLElement || first instanceof SVGElement) first.focus({ preventScroll: true });
}

/**
 * Finds the spot or button that is nearest in a direction.
 * @param {Element} from
 * @param {[number, number]} direction
 */
function neighbour(from, [right, down]) {
  const here = from.getBoundingClientRect();
  const others = [...allSpots(), ...elementById("moves").querySelectorAll("button")].map((other) => {
    const { left, top } = other.getBoundingClientRect();
    const ahead = (left - here.left) * right + (top - here.top) * down;
    const aside = Math.abs((left - here.left) * down) + Math.abs((top - here.top) * right);
    return { other, ahead, distance: ahead + 3 * aside };
  });
  return others.filter(({ ahead }) => ahead > 1).sort((a, b) => a.distance - b.distance)[0]?.other;
}

/** @param {Event} event */
const spotOf = ({ target }) => (target instanceof Element ? target.closest("[data-spot]")?.getAttribute("data-spot") : null);

allowDragging(lift, (spot) => pick(spot, true));
elementById("board").onclick = (event) => pick(spotOf(event) ?? "");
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
