// Shows a game's picture, slides its pieces and draws arrows on it. A spot with `data-piece` has
// its piece as the `::after` element.

const SLIDE_MS = 220;
const LEAST_ZOOM = 0.4;

const board = /** @type {HTMLElement} */ (document.getElementById("board"));
let zoom = 1;
/** @typedef {{ spots: string[], kind: string }} Arrow */
/** @type {Arrow[]} */
let arrows = [];

/** Shrinks a picture until it fits its room, so that the prompt stays on the screen. */
function fitBoard() {
  const picture = board.firstElementChild;
  if (!(picture instanceof HTMLElement || picture instanceof SVGElement)) return;
  for (zoom = 1; ; zoom -= 0.05) {
    picture.style.zoom = String(zoom);
    if (board.scrollHeight <= board.clientHeight + 1 || zoom <= LEAST_ZOOM) return;
  }
}

/**
 * @param {string | null | undefined} picture HTML from the game's own code.
 * @param {string | null | undefined} drawing Text, which is shown if there is no picture.
 */
export function drawBoard(picture, drawing) {
  if (picture) board.innerHTML = picture;
  else board.replaceChildren(Object.assign(document.createElement("pre"), { textContent: drawing ?? "" }));
  arrows = [];
  fitBoard();
}

/**
 * The first and the last spot of a move, with their centres, if it has two.
 * @param {string[]} spots
 */
function endsOf(spots) {
  const corner = board.getBoundingClientRect();
  const ends = [spots[0], spots.at(-1)].flatMap((name) => {
    const spot = board.querySelector(`[data-spot="${CSS.escape(name ?? "")}"]`);
    if (!spot) return [];
    const { left, top, width, height } = spot.getBoundingClientRect();
    return { spot, width, x: left + width / 2 - corner.left, y: top + height / 2 - corner.top + board.scrollTop };
  });
  return spots.length > 1 && ends.length === 2 ? ends : null;
}

/** @param {string[]} spots The move that has just been made. */
export function slide(spots) {
  const [from, to] = endsOf(spots) ?? [];
  if (!to?.spot.hasAttribute("data-piece") || matchMedia("(prefers-reduced-motion)").matches) return;
  const translate = [`${(from.x - to.x) / zoom}px ${(from.y - to.y) / zoom}px`, "0 0"];
  to.spot.animate({ translate }, { duration: SLIDE_MS, easing: "ease-out", pseudoElement: "::after" });
}

/**
 * @param {HTMLElement} spot
 * @param {number} right
 * @param {number} down
 */
export function shiftPiece(spot, right, down) {
  spot.style.setProperty("--shift", `${right / zoom}px ${down / zoom}px`);
}

/** @param {Arrow} arrow */
function arrowShape({ spots, kind }) {
  const [from, to] = endsOf(spots) ?? [];
  if (!to) return "";
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const [shaft, head] = [0.07 * to.width, 0.34 * to.width];
  const side = [[0, shaft], [length - head, shaft], [length - head, 0.6 * head]];
  const points = [...side, [length, 0], ...side.toReversed().map(([along, across]) => [along, -across])];
  const angle = (180 / Math.PI) * Math.atan2(to.y - from.y, to.x - from.x);
  return `<polygon class="${kind}" points="${points.join(" ")}" transform="translate(${from.x} ${from.y}) rotate(${angle})"/>`;
}

/** @param {Arrow[]} wanted */
export function drawArrows(wanted) {
  arrows = wanted;
  board.querySelector(".arrows")?.remove();
  const shapes = arrows.map(arrowShape).join("");
  if (shapes) board.insertAdjacentHTML("beforeend", `<svg class="arrows" aria-hidden="true">${shapes}</svg>`);
}

addEventListener("resize", () => {
  fitBoard();
  drawArrows(arrows);
});
