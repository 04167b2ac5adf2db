// @ts-check

import { find } from "./dom.js";
import { onEvent } from "./events.js";
import { say } from "./words.js";

// The server lists no more than a page of missed posts, so a larger count could be wrong.
const mostCounted = 9;
// Posts that come together are counted by one request.
const burstMs = 300;
const firstRecountMs = 1_000;
const longestRecountMs = 30_000;

/**
 * Shows how many posts have arrived since the feed was drawn.
 * @param {HTMLElement} region
 */
export function announceNewPosts(region) {
  const link = find(region, "a", HTMLAnchorElement);
  let recountTimer = 0;

  // Events are not replayed, and none tells of a deletion. So they are only a
  // cue to ask, and while the notice shows it asks again, less and less often.
  /** @param {number} waitMs */
  function recount(waitMs, nextWaitMs = firstRecountMs) {
    clearTimeout(recountTimer);
    recountTimer = setTimeout(async () => {
      const isCounted = await count().catch(() => false);
      if (!document.hidden && (!isCounted || !link.hidden)) recount(nextWaitMs, Math.min(1.5 * nextWaitMs, longestRecountMs));
    }, waitMs);
  }

  async function count() {
    const response = await fetch(`/app/newer?after=${region.dataset.newest}`);
    if (!response.ok) return false;
    const unseen = /** @type {string[]} */ (await response.json()).filter((id) => !document.getElementById(id)).length;
    const words = unseen > mostCounted ? say("%d+ new posts", mostCounted) : say("%d new posts", unseen);
    const label = find(link, "span", HTMLElement);
    if (label.textContent !== words) label.textContent = words;
    link.hidden = unseen === 0;
    return true;
  }

  onEvent("post", () => recount(burstMs));
  onEvent("open", () => recount(0));
  // Events tell only of subscriptions, and a shared home has everyone's posts.
  if (region.matches("[data-shared]")) setInterval(() => document.hidden || recount(0), longestRecountMs);
}
