// Starts a game. The seats and the available agents change with the game's keys.

import { showError, fetchPage, openTable, elementById } from "./server.js";

const form = /** @type {HTMLFormElement} */ (elementById("lobby"));
const fields = () => [...new FormData(form)].map(([name, value]) => [name, String(value)]);

/** @param {string} prefix */
const given = (prefix) => fields().filter(([name, value]) => name.startsWith(prefix) && value !== "");

async function updateSeats() {
  const address = `/?${new URLSearchParams(fields())}`;
  const seats = (await fetchPage(address)).getElementById("seats");
  const isOutdated = address !== `/?${new URLSearchParams(fields())}`;
  if (isOutdated) return updateSeats();
  if (seats) elementById("seats").replaceWith(seats);
  history.replaceState(null, "", address);
}

let updating = Promise.resolve();
document.getElementById("keys")?.addEventListener("input", () => {
  updating = updateSeats().catch(showError);
});

form.onsubmit = async (event) => {
  event.preventDefault();
  await updating;
  const keys = given("key-").map(([name, value]) => [name.slice("key-".length), Number(value)]);
  const players = given("seat-").map(([, player]) => player);
  await openTable({ game: given("game")[0][1], keys: Object.fromEntries(keys), players }).catch(showError);
};
