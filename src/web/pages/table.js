// Plays one game. The server holds it, so a reload loses nothing.

import { drawBoard, slide } from "./board.js";
import { guard } from "./double_press.js";
import { NoAnswer, elementById, fetchData, openTable, pause, showNotice, withProgress } from "./server.js";
import { focusFirst, highlight, showOptions } from "./spots.js";

/**
 * @typedef {object} State
 * @property {number} version
 * @property {object} rematch
 * @property {string[]} names
 * @property {string | null} mover
 * @property {boolean} waits_for_privacy
 * @property {{ prompt: string, reminder: string | null, options: import("./spots.js").Option[] } | null} question
 * @property {string | null} picture
 * @property {string | null} drawing
 * @property {number} first
 * @property {string[]} stories
 * @property {string[]} spots
 * @property {string | null} undo
 * @property {number | null} viewer
 * @property {string | null} verdict
 * @property {string | null} headline
 * @property {boolean} is_won
 * @property {string | null} stderr
 */

/** The agents' moves of one round share this time, so that each can be seen. */
const PAUSE_MS = 900;
const RETRY_MS = 1000;

const table = location.pathname;
/** @type {State} */
let state;
/** Requests go one at a time, so that each one sees the result of the one before. */
let queue = Promise.resolve();
let usesKeyboard = false;
let stepTimer = 0;
/** Cancels the hint that is awaited, if there is one. @type {AbortController | null} */
let hinting = null;

/** Shows the game as the server has it, and keeps asking while the server does not answer. */
async function synchronise() {
  for (;;) {
    try {
      return show(await fetchData(`${table}/state`), false);
    } catch (why) {
      showNotice(why);
      if (!(why instanceof NoAnswer)) return;
      await pause(RETRY_MS);
    }
  }
}

/**
 * @param {{ action: string, move?: string }} action
 * @param {boolean} slides Whether the piece is seen to move.
 */
function act(action, slides) {
  const seen = state.version;
  queue = queue.then(async () => {
    const { version } = state;
    // An undo is still meant after an agent has moved in the meantime.
    if (version !== seen && action.action !== "undo") return;
    try {
      show(await fetchData(`${table}/act`, { version, ...action }), slides);
    } catch (why) {
      // Another tab may have moved, or only the answer may have been lost.
      await synchronise();
      if (state.version !== version) return;
      const isLost = why instanceof NoAnswer;
      if (!isLost) clearTimeout(stepTimer);
      if (!isLost || action.action !== "step") showNotice(isLost ? "That did not reach the server. Try again." : why);
    }
  });
}

/**
 * Sends a person's choice.
 * @param {{ action: string, move?: string }} action
 * @param {boolean} slides
 */
function choose(action, slides = false) {
  guard(restoreFocus);
  showOptions([], player);
  act(action, slides);
}

/** @type {import("./spots.js").Player} */
const player = {
  play: (move, wasDragged) => choose({ action: "move", move }, !wasDragged),
  async explain(spots) {
    const { version } = state;
    const reason = spots.length > 0 && (await fetchData(`${table}/explain`, spots).catch(() => null));
    if (state.version === version) showNotice(reason || "");
  },
};

function showStory() {
  const story = /** @type {HTMLOListElement} */ (elementById("story"));
  story.start = state.first;
  story.replaceChildren(...state.stories.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
  story.lastElementChild?.setAttribute("aria-current", "step");
  story.scrollTop = story.scrollHeight;
  elementById("latest").textContent = state.stories.at(-1) ?? "";
}

function status() {
  const { verdict, question, mover } = state;
  if (question) return [question.reminder, `${mover}: ${question.prompt}`].filter(Boolean).join("\n");
  return verdict ?? (state.waits_for_privacy ? `Pass the screen to ${mover}.` : `${mover} is thinking…`);
}

function showEnd() {
  const { verdict, headline, stderr, viewer } = state;
  elementById("table").classList.toggle("is-over", Boolean(verdict));
  elementById("table").classList.toggle("is-won", state.is_won);
  elementById("headline").textContent = headline;
  elementById("headline").hidden = elementById("review").hidden = elementById("again").hidden = !verdict;
  elementById("review").setAttribute("href", `${table}/review${viewer ? `?seat=${viewer}` : ""}`);
  elementById("crash").hidden = !stderr;
  elementById("stderr").textContent = stderr;
}

/** The button that shows a person's secrets never takes the focus by itself. */
function restoreFocus() {
  if (!state || !usesKeyboard || document.activeElement !== document.body) return;
  if (state.verdict) elementById("review").focus();
  else if (state.question) focusFirst();
}

/**
 * @param {State} latest
 * @param {boolean} slides
 */
function show(latest, slides) {
  state = latest;
  hinting?.abort();
  drawBoard(state.picture, state.drawing);
  if (slides) slide(state.spots);
  showStory();
  showEnd();
  showNotice("");
  elementById("status").textContent = status();
  showOptions(state.question?.options ?? [], player);
  if (state.waits_for_privacy) {
    const onclick = () => choose({ action: "look" });
    const textContent = `I am ${state.mover}, and the others look away`;
    elementById("moves").append(Object.assign(document.createElement("button"), { textContent, onclick }));
  }
  elementById("hint").ariaDisabled = String(!state.question);
  elementById("hint").hidden = Boolean(state.verdict);
  elementById("undo").ariaDisabled = String(!state.undo);
  elementById("undo").textContent = state.undo ?? "Undo";
  restoreFocus();
  clearTimeout(stepTimer);
  if (state.mover && !state.question && !state.waits_for_privacy) {
    stepTimer = setTimeout(() => act({ action: "step" }, true), PAUSE_MS / state.names.length);
  }
}

async function showHint() {
  const { signal } = (hinting = new AbortController());
  showNotice("Thinking…");
  try {
    const { text, moves } = await withProgress(fetchData(`${table}/hint`, undefined, signal), showNotice);
    showNotice(text);
    highlight(moves);
  } catch (why) {
    if (!signal.aborted) showNotice(why);
  }
  hinting = null;
}

elementById("hint").onclick = () => state.question && !hinting && showHint();
elementById("undo").onclick = () => state.undo && choose({ action: "undo" });
elementById("again").onclick = () => openTable(state.rematch).catch(showNotice);
addEventListener("keydown", () => (usesKeyboard = true));
addEventListener("pointerdown", () => (usesKeyboard = false));
// The press that opened this page may have a second half too.
guard(restoreFocus);
queue = synchronise();
