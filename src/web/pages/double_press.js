// Ignores the second half of a double tap, or of a double Enter. It would land on whatever has just
// appeared under the finger or taken the focus, such as the next person's secrets.

import { elementById } from "./server.js";

const GUARD_MS = 500;
const SAME_PLACE_PX = 24;

let pointer = { x: NaN, y: NaN };
/** Where the last choice was made, while a second press is ignored. @type {typeof pointer | null} */
let guarded = null;
let timer = 0;

/**
 * Begins to ignore a second press.
 * @param {() => void} whenOver
 */
export function guard(whenOver) {
  guarded = pointer;
  elementById("moves").toggleAttribute("disabled", true);
  clearTimeout(timer);
  timer = setTimeout(() => {
    guarded = null;
    elementById("moves").toggleAttribute("disabled", false);
    whenOver();
  }, GUARD_MS);
}

/** @param {Event} event */
function ignore(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {MouseEvent} event */
function checkPointer(event) {
  pointer = { x: event.clientX, y: event.clientY };
  if (guarded && Math.hypot(pointer.x - guarded.x, pointer.y - guarded.y) < SAME_PLACE_PX) ignore(event);
}

/** @param {KeyboardEvent} event */
function checkKey(event) {
  if (["Enter", " "].includes(event.key) && (guarded || event.repeat)) ignore(event);
}

addEventListener("pointerdown", checkPointer, true);
addEventListener("pointerup", checkPointer, true);
addEventListener("click", checkPointer, true);
addEventListener("keydown", checkKey, true);
