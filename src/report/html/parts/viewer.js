const element = (id) => document.getElementById(id);
const games = JSON.parse(element("games").textContent);
const SHOWN_LINES = 5;

function show(wanted) {
  const { frames } = games[element("game").selectedIndex];
  const step = Math.min(Math.max(wanted, 0), frames.length - 1);
  const seen = frames.slice(0, step + 1);
  Object.assign(element("step"), { max: frames.length - 1, value: step });
  element("previous").disabled = step === 0;
  element("next").disabled = step === frames.length - 1;
  element("board").textContent = seen.findLast((frame) => frame.board)?.board ?? "";
  const lines = seen.slice(-SHOWN_LINES);
  element("story").start = seen.length - lines.length;
  element("story").replaceChildren(
    ...lines.map((frame) => Object.assign(document.createElement("li"), { textContent: frame.story })),
  );
}

const move = (by) => () => show(element("step").valueAsNumber + by);
element("game").onchange = () => show(0);
element("step").oninput = move(0);
element("previous").onclick = move(-1);
element("next").onclick = move(1);
show(0);
