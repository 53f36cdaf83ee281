// Lets a piece follow the pointer from one spot to another.

import { shiftPiece } from "./board.js";
import { elementById } from "./server.js";

/** A shorter movement is part of a click. */
const LEAST_PX = 8;

/**
 * @param {(spot: string) => void} lift Called when a drag begins.
 * @param {(spot: string) => void} drop Called when a drag ends on another spot.
 */
export function allowDragging(lift, drop) {
  /** @type {{ spot: HTMLElement, x: number, y: number, hasBegun: boolean } | null} */
  let drag = null;

  elementById("board").onpointerdown = ({ target, clientX, clientY, button }) => {
    const spot = target instanceof Element && button === 0 && target.closest(".is-open[data-piece]");
    drag = spot instanceof HTMLElement ? { spot, x: clientX, y: clientY, hasBegun: false } : null;
  };

  addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!drag) return;
    const [right, down] = [clientX - drag.x, clientY - drag.y];
    if (!drag.hasBegun && Math.hypot(right, down) > LEAST_PX) {
      drag.hasBegun = true;
      lift(drag.spot.dataset.spot ?? "");
    }
    if (drag.hasBegun) shiftPiece(drag.spot, right, down);
  });

  /** @param {PointerEvent} event */
  function end({ type, clientX, clientY }) {
    const ended = drag;
    drag = null;
    if (!ended?.hasBegun) return;
    shiftPiece(ended.spot, 0, 0);
    const target = document.elementFromPoint(clientX, clientY)?.closest("[data-spot]");
    if (type === "pointerup" && target && target !== ended.spot) drop(target.getAttribute("data-spot") ?? "");
    // The click that may follow at once would put the piece down.
    const swallow = (/** @type {Event} */ click) => click.stopPropagation();
    addEventListener("click", swallow, true);
    setTimeout(() => removeEventListener("click", swallow, true));
  }
  addEventListener("pointerup", end);
  addEventListener("pointercancel", end);
}
