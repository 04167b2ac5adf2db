// @ts-check

import { find } from "./dom.js";

// The server lists no more than a page of missed posts, so a larger count could be wrong.
const mostCounted = 9;
const firstRetryMs = 2_000;
const longestRetryMs = 30_000;

/**
 * Shows how many posts have arrived since the feed was drawn.
 * @param {HTMLElement} region
 */
export function announceNewPosts(region) {
  const link = find(region, "a", HTMLAnchorElement);
  /** @type {Set<string>} */
  const unseen = new Set();
  /** @type {EventSource | undefined} */
  let events;
  let retryMs = firstRetryMs;
  let retryTimer = 0;

  /** @param {string} id */
  function count(id) {
    if (document.getElementById(id)) return;
    unseen.add(id);
    const number = unseen.size > mostCounted ? `${mostCounted}+` : unseen.size;
    find(link, "span", HTMLElement).textContent = `${number} new ${unseen.size === 1 ? "post" : "posts"}`;
    link.hidden = false;
  }

  // Events are not replayed, so each connection asks what it missed.
  async function catchUp() {
    const response = await fetch(`/app/newer?after=${region.dataset.newest}`);
    if (response.ok) /** @type {string[]} */ (await response.json()).forEach(count);
  }

  function disconnect() {
    clearTimeout(retryTimer);
    events?.close();
  }

  // A hidden tab stays off: over HTTP/1.1 a browser has only six connections to a site.
  function connect() {
    disconnect();
    if (document.hidden) return;
    events = new EventSource("/events");
    events.addEventListener("post", (event) => count(JSON.parse(event.data).id));
    events.addEventListener("open", () => {
      retryMs = firstRetryMs;
      catchUp().catch(retry);
    });
    // The browser itself gives up after an error status, such as a proxy's during a restart.
    events.addEventListener("error", retry);
  }

  function retry() {
    disconnect();
    retryTimer = setTimeout(connect, retryMs * (0.5 + Math.random()));
    retryMs = Math.min(2 * retryMs, longestRetryMs);
  }

  document.addEventListener("visibilitychange", connect);
  connect();
}
