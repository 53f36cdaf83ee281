// Fetches the review of a game, a part at a time, and passes it to the viewer.

import { elementById, fetchData, withProgress } from "./server.js";
import { showInsights } from "./viewer.js";

const tally = elementById("tally");
const say = (/** @type {string} */ text) => void (tally.textContent = text);

/** @param {string} address */
async function review(address) {
  say("Looking for mistakes…");
  for (let isComplete = false; !isComplete; ) {
    const part = await withProgress(fetchData(address), say);
    isComplete = part.is_complete;
    say(isComplete ? part.tally : `Still looking. ${part.tally}`);
    showInsights(part.insights);
  }
}

// On a small screen the headings would push the comment out of sight.
if (matchMedia("(max-width: 44rem), (max-height: 32rem)").matches) elementById("viewer").scrollIntoView();
review(elementById("viewer").dataset.insights ?? "").catch((why) => say(`The review has stopped. ${why.message}`));
