// @ts-check
// A page has one stream of events, which its scripts share.

const firstRetryMs = 2_000;
const longestRetryMs = 30_000;

const relay = new EventTarget();

/**
 * Events are not replayed, so "open" is a cue to ask for what was missed.
 * @param {"open" | "post" | "notification"} name
 * @param {() => void} listener
 */
export function onEvent(name, listener) {
  relay.addEventListener(name, listener);
}

export function listenToEvents() {
  /** @type {EventSource | undefined} */
  let events;
  let retryMs = firstRetryMs;
  let retryTimer = 0;

  function disconnect() {
    clearTimeout(retryTimer);
    events?.close();
  }

  // A hidden tab stays off: over HTTP/1.1 a browser has only six connections to a site.
  function connect() {
    disconnect();
    if (document.hidden) return;
    events = new EventSource("/events");
    for (const name of ["open", "post", "notification"]) events.addEventListener(name, () => relay.dispatchEvent(new Event(name)));
    // The browser itself gives up after an error status, such as a proxy's during a restart.
    events.addEventListener("error", retry);
  }

  function retry() {
    disconnect();
    retryTimer = setTimeout(connect, retryMs * (0.5 + Math.random()));
    retryMs = Math.min(2 * retryMs, longestRetryMs);
  }

  onEvent("open", () => (retryMs = firstRetryMs));
  document.addEventListener("visibilitychange", connect);
  addEventListener("pagehide", disconnect);
  // Signing out ends the stream, and a retry would only be refused.
  document.querySelector('form[action="/app/sign-out"]')?.addEventListener("submit", disconnect);
  connect();
}
