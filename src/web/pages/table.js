// Plays one game. The server holds it, so a reload loses nothing.

import { callServer, showError, openTable, elementById, pause } from "./server.js";
import { focusFirst, highlight, showOptions } from "./spots.js";

/**
 * @typedef {object} State
 * @property {number} version
 * @property {{ players: string[] }} order
 * @property {string[]} names
 * @property {string | null} mover
 * @property {boolean} waits_for_privacy
 * @property {{ prompt: string, reminder: string | null, options: import("./spots.js").Option[] } | null} question
 * @property {string | null} picture
 * @property {string | null} drawing
 * @property {number} first
 * @property {string[]} stories
 * @property {boolean} can_undo
 * @property {number | null} viewer
 * @property {string | null} verdict
 */

/** The agents' moves of one round share this time, so that each can be seen. */
const PAUSE_MS = 900;

const table = location.pathname;
/** @type {State} */
let state;
/** Requests go one at a time, so that each one sees the result of the one before. */
let queue = Promise.resolve();
let usesKeyboard = false;

/** @param {() => Promise<Response>} request */
function update(request) {
  queue = queue
    .then(async () => show(await (await request()).json()))
    .catch(async (why) => {
      // Another tab may have moved.
      const latest = await callServer(`${table}/state`).then((response) => response.json(), () => null);
      if (latest && latest.version !== state?.version) show(latest);
      else showError(why);
    });
}

/** @param {object} action */
const act = (action) => callServer(`${table}/act`, { version: state.version, ...action });

/** @param {string} move */
function play(move) {
  showOptions([], play);
  update(() => act({ action: "move", move }));
}

function showBoard() {
  if (state.picture) {
    elementById("board").innerHTML = state.picture;
  } else {
    const textContent = state.drawing ?? "";
    elementById("board").replaceChildren(Object.assign(document.createElement("pre"), { textContent }));
  }
}

function showStory() {
  const story = /** @type {HTMLOListElement} */ (elementById("story"));
  story.start = state.first;
  story.replaceChildren(...state.stories.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
  story.lastElementChild?.setAttribute("aria-current", "step");
  story.scrollTop = story.scrollHeight;
}

function status() {
  const { verdict, question, mover } = state;
  if (question) return [question.reminder, `${mover}: ${question.prompt}`].filter(Boolean).join("\n");
  return verdict ?? (state.waits_for_privacy ? `Pass the screen to ${mover}.` : `${mover} is thinking…`);
}

/** @param {State} latest */
function show(latest) {
  state = latest;
  showBoard();
  showStory();
  elementById("notice").textContent = "";
  elementById("status").textContent = status();
  showOptions(state.question?.options ?? [], play);
  if (state.waits_for_privacy) {
    const onclick = () => update(() => callServer(`${table}/state?alone=true`));
    const textContent = `I am ${state.mover}, and the others look away`;
    elementById("moves").append(Object.assign(document.createElement("button"), { textContent, onclick }));
  }
  elementById("hint").ariaDisabled = String(!state.question);
  elementById("undo").ariaDisabled = String(!state.can_undo);
  elementById("hint").hidden = Boolean(state.verdict);
  elementById("review").hidden = elementById("again").hidden = !state.verdict;
  elementById("review").setAttribute("href", `${table}/review${state.viewer ? `?seat=${state.viewer}` : ""}`);
  if (usesKeyboard && document.activeElement === document.body) {
    if (state.verdict) elementById("review").focus();
    else focusFirst();
  }
  if (state.mover && !state.question && !state.waits_for_privacy) void letAgentMove();
}

async function letAgentMove() {
  const { version, names } = state;
  await pause(PAUSE_MS / names.length);
  if (state.version === version) update(() => callServer(`${table}/act`, { version, action: "step" }));
}

async function showHint() {
  const { version } = state;
  elementById("notice").textContent = "Thinking…";
  const { text, moves } = await (await callServer(`${table}/hint`)).json();
  if (state.version !== version) return;
  elementById("notice").textContent = text;
  highlight(moves);
}

function playAgain() {
  const { order, names } = state;
  const [first, ...others] = names.map((_, seat) => order.players[seat] ?? order.players.at(-1));
  return openTable({ ...order, players: [...others, first] });
}

elementById("hint").onclick = () => state.question && showHint().catch(showError);
elementById("undo").onclick = () => state.can_undo && update(() => act({ action: "undo" }));
elementById("again").onclick = () => playAgain().catch(showError);
addEventListener("keydown", () => (usesKeyboard = true));
addEventListener("pointerdown", () => (usesKeyboard = false));
update(() => callServer(`${table}/state`));
