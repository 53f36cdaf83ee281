// Plays one game. The server holds it, so a reload loses nothing.

import { ask, complain, openTable, part, pause } from "./server.js";
import { focusFirst, highlight, offer } from "./spots.js";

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
/** Requests go one at a time, so that each acts on what the one before has left. */
let queue = Promise.resolve();
let usesKeyboard = false;

/** @param {() => Promise<Response>} request */
function update(request) {
  queue = queue
    .then(async () => show(await (await request()).json()))
    .catch(async (why) => {
      // Another tab may have moved.
      const latest = await ask(`${table}/state`).then((response) => response.json(), () => null);
      if (latest && latest.version !== state?.version) show(latest);
      else complain(why);
    });
}

/** @param {object} action */
const act = (action) => ask(`${table}/act`, { version: state.version, ...action });

/** @param {string} move */
function play(move) {
  offer([], play);
  update(() => act({ action: "move", move }));
}

function showBoard() {
  if (state.picture) {
    part("board").innerHTML = state.picture;
  } else {
    const textContent = state.drawing ?? "";
    part("board").replaceChildren(Object.assign(document.createElement("pre"), { textContent }));
  }
}

function showStory() {
  const story = /** @type {HTMLOListElement} */ (part("story"));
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
  part("notice").textContent = "";
  part("status").textContent = status();
  offer(state.question?.options ?? [], play);
  if (state.waits_for_privacy) {
    const onclick = () => update(() => ask(`${table}/state?alone=true`));
    const textContent = `I am ${state.mover}, and the others look away`;
    part("moves").append(Object.assign(document.createElement("button"), { textContent, onclick }));
  }
  part("hint").ariaDisabled = String(!state.question);
  part("undo").ariaDisabled = String(!state.can_undo);
  part("hint").hidden = Boolean(state.verdict);
  part("review").hidden = part("again").hidden = !state.verdict;
  part("review").setAttribute("href", `${table}/review${state.viewer ? `?seat=${state.viewer}` : ""}`);
  if (usesKeyboard && document.activeElement === document.body) {
    if (state.verdict) part("review").focus();
    else focusFirst();
  }
  if (state.mover && !state.question && !state.waits_for_privacy) void letAgentMove();
}

async function letAgentMove() {
  const { version, names } = state;
  await pause(PAUSE_MS / names.length);
  if (state.version === version) update(() => ask(`${table}/act`, { version, action: "step" }));
}

async function showHint() {
  const { version } = state;
  part("notice").textContent = "Thinking…";
  const { text, moves } = await (await ask(`${table}/hint`)).json();
  if (state.version !== version) return;
  part("notice").textContent = text;
  highlight(moves);
}

function playAgain() {
  const { order, names } = state;
  const [first, ...others] = names.map((_, seat) => order.players[seat] ?? order.players.at(-1));
  return openTable({ ...order, players: [...others, first] });
}

part("hint").onclick = () => state.question && showHint().catch(complain);
part("undo").onclick = () => state.can_undo && update(() => act({ action: "undo" }));
part("again").onclick = () => playAgain().catch(complain);
addEventListener("keydown", () => (usesKeyboard = true));
addEventListener("pointerdown", () => (usesKeyboard = false));
update(() => ask(`${table}/state`));
