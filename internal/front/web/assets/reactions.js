// @ts-check

import { find, on } from "./dom.js";
import { onEvent } from "./events.js";
import { refresh } from "./update.js";

// Notifications that come together are counted by one request.
const burstMs = 300;

/** Keeps the unread mark current, and the list of notifications if that is the page. */
export function announceNotifications() {
  let timer = 0;
  const recountSoon = () => {
    timer ||= setTimeout(() => {
      timer = 0;
      // After a failure the mark waits for the next event, or for the stream to open again.
      recount().catch(() => {});
    }, burstMs);
  };
  onEvent("open", recountSoon);
  onEvent("notification", recountSoon);
}

async function recount() {
  const response = await fetch("/app/unread");
  if (!response.ok) return;
  /** @type {string} */
  const label = await response.json();
  const mark = find(document, ".unread", HTMLElement);
  find(mark, "span", HTMLElement).textContent = label;
  mark.hidden = label === "";
  if (label && document.querySelector(".notifications-page") && !document.hidden) await refresh();
}

/** A reply's link would load the page again, with the mention in the form. */
export function replyInPlace() {
  on("click", "a[data-reply]", HTMLAnchorElement, (link, event) => {
    event.preventDefault();
    const field = find(document, "#comment-form textarea", HTMLTextAreaElement);
    const mention = `@${link.dataset.reply} `;
    if (!field.value.includes(mention)) field.value = mention + field.value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
  });
}
