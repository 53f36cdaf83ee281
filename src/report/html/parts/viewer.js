// Steps through games. The address holds the game and the move, so Back and links keep them.

/** @typedef {{ story: string, opening?: boolean, picture?: string, drawing?: string, view?: string }} Frame */
/** @typedef {{ first: number, frames: Frame[], verdict: string | null }} ShownGame */
/** @typedef {{ chance: number | null, value: string | null, mistake: string | null }} Insight */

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

/** @param {Frame[]} seen */
function drawBoard(seen) {
  const last = seen.findLast((frame) => frame.picture ?? frame.drawing);
  if (last?.picture) {
    part("board").innerHTML = last.picture;
  } else {
    const textContent = last?.drawing ?? "";
    part("board").replaceChildren(Object.assign(document.createElement("pre"), { textContent }));
  }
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
  drawBoard(frames.slice(0, step + 1));
  part("verdict").textContent = isLast ? verdict : "";
  part("seen").hidden = !frames[step].view;
  part("view").textContent = frames[step].view ?? "";
  story.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = /** @type {HTMLElement} */ (story.children[step]);
  current.ariaCurrent = "step";
  story.scrollTop = current.offsetTop - story.clientHeight / 2;
  drawChances(step);
  const place = games.length > 1 ? `game=${menu.selectedIndex + 1}&` : "";
  if (step > 0 || menu.selectedIndex > 0 || location.hash) {
    history.replaceState(null, "", `#${place}move=${first + step}`);
  }
}

/** @param {number} step */
function drawChances(step) {
  if (insights.length === 0) return;
  const x = (/** @type {number} */ place) => (1000 * place) / Math.max(insights.length - 1, 1);
  const points = insights.flatMap(({ chance }, place) => (chance === null ? [] : `${x(place)},${100 - 100 * chance}`));
  const marks = insights.flatMap(({ mistake }, place) => (mistake ? `M${x(place)} 0V100` : []));
  element("chances", SVGSVGElement).innerHTML = `<polygon points="0,100 ${points.join(" ")} 1000,100"/>
    <path class="marks" d="${marks.join("")}"/><path class="cursor" d="M${x(step)} 0V100"/>`;
  part("value").textContent = insights.slice(0, step + 1).findLast((insight) => insight.value)?.value ?? "";
}

function showAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const chosen = Number(address.get("game")) - 1;
  menu.selectedIndex = chosen in games ? chosen : 0;
  listMoves();
  show((Number(address.get("move")) || 0) - games[menu.selectedIndex].first);
}

/** @param {string} address */
async function fetchInsights(address) {
  const tally = part("tally");
  tally.hidden = false;
  tally.textContent = "Looking for mistakes…";
  const response = await fetch(address).catch(() => null);
  if (!response?.ok) {
    tally.textContent = `No review: ${response ? await response.text() : "the server does not answer"}.`;
    return;
  }
  /** @type {{ insights: Insight[], tally: string }} */
  const review = await response.json();
  insights = review.insights;
  tally.textContent = review.tally;
  part("values").hidden = insights.filter((insight) => insight.chance !== null).length < 2;
  listMoves();
  show(slider.valueAsNumber);
}

menu.onchange = () => {
  listMoves();
  show(0);
};
slider.oninput = () => show(slider.valueAsNumber);
part("previous").onclick = () => show(slider.valueAsNumber - 1);
part("next").onclick = () => show(slider.valueAsNumber + 1);
element("chances", SVGSVGElement).onclick = (event) => {
  const box = element("chances", SVGSVGElement).getBoundingClientRect();
  show(Math.round(((event.clientX - box.left) / box.width) * (insights.length - 1)));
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
const { insights: address } = part("viewer").dataset;
if (address) void fetchInsights(address);
