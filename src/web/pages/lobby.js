// Starts a game. The seats and the available agents change with the game's keys.

import { showNotice, fetchPage, openTable, elementById } from "./server.js";
import { update } from "./update.js";

const form = /** @type {HTMLFormElement} */ (elementById("lobby"));
const fields = () => [...new FormData(form)].map(([name, value]) => [name, String(value)]);

/** @param {string} prefix */
const given = (prefix) => fields().filter(([name]) => name.startsWith(prefix));

/** Keeps the choices in the address, for Back. That includes the seats that a typo has hidden. */
function remember() {
  const choices = new URLSearchParams(location.search);
  fields().forEach(([name, value]) => choices.set(name, value));
  history.replaceState(null, "", `/?${choices}`);
}

async function updateSeats() {
  const address = location.href;
  const seats = (await fetchPage(address)).getElementById("seats");
  if (address !== location.href) return updateSeats();
  if (seats) update(elementById("seats"), seats);
}

let updating = Promise.resolve();
form.oninput = ({ target }) => {
  remember();
  if (target instanceof Element && target.closest("#keys")) updating = updateSeats().catch(showNotice);
};

form.onsubmit = async (event) => {
  event.preventDefault();
  await updating;
  remember();
  const keys = given("key-").flatMap(([name, value]) => (value ? [[name.slice("key-".length), Number(value)]] : []));
  const [players, names] = ["seat-", "name-"].map((prefix) => given(prefix).map(([, value]) => value));
  await openTable({ game: given("game")[0][1], keys: Object.fromEntries(keys), players, names }).catch(showNotice);
};
