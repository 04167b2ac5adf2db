// @ts-check
// Every form that posts is sent from here. The server answers as it would without scripts.

import { accountOf, memory, on } from "./dom.js";
import { discardDraft } from "./drafts.js";
import { complain, inBytes, toast } from "./messages.js";
import { send } from "./send.js";
import { isThisPage, showInstead, update } from "./update.js";
import { say } from "./words.js";

/** @typedef {import("./send.js").Answer} Answer */

const doubleClickMs = 2_000;

export function sendFormsInPlace() {
  let sentAt = -Infinity;
  // On a phone the last confirmation may lie over the field.
  on("input", "form", HTMLFormElement, () => document.querySelector(".toast[role=status]")?.remove());
  on("submit", "form[method=post]", HTMLFormElement, async (form, event) => {
    if (event.defaultPrevented) return;
    const isRepeat = event.timeStamp - sentAt < doubleClickMs;
    sentAt = event.timeStamp;
    if (form.matches("[data-plain]") && !isRepeat) return;
    event.preventDefault();
    if (form.matches("[data-plain], [aria-busy]")) return;
    const excess = excessIn(form);
    if (excess) return complain(form, excess);
    complain(form);
    const answer = await send(form, event.submitter);
    for (const sheet of form.querySelectorAll(":popover-open")) if (sheet instanceof HTMLElement) sheet.hidePopover();
    if (answer.redirected || (answer.status >= 200 && answer.status < 300)) return accept(form, answer);
    refuse(form, answer);
  });
}

/**
 * Spares an upload that a field's data-max-bytes says would be refused.
 * @param {HTMLFormElement} form
 */
function excessIn(form) {
  for (const field of form.querySelectorAll("input")) {
    const bytes = [...(field.files ?? [])].reduce((sum, { size }) => sum + size, 0);
    if (bytes > Number(field.dataset.maxBytes)) return say("That is %s, and this site takes up to %s.", inBytes(bytes), inBytes(Number(field.dataset.maxBytes)));
  }
  return "";
}

/**
 * @param {HTMLFormElement} form
 * @param {Answer} answer
 */
async function accept(form, { url, page, redirected }) {
  discardDraft(form);
  // A script is not told the fragment of a redirect, so the server repeats it.
  const sought = url.searchParams.get("at");
  if (sought) {
    url.searchParams.delete("at");
    url.hash = sought;
  }
  if (form.popover) form.togglePopover(false);
  const sameAccount = accountOf(page) === accountOf(document);
  if (accountOf(page) === "" && !sameAccount) memory.clear();
  const item = form.closest("[data-items] > [id]");
  if (sameAccount && (isThisPage(url) || (item && url.pathname === location.pathname))) {
    toast("status", [...(page.querySelector(".toast")?.childNodes ?? [])]);
    await update(url, page, item);
    if (sought) document.getElementById(sought)?.scrollIntoView({ block: "nearest" });
  } else if (redirected) {
    form.ariaBusy = "true";
    // Replacing the page keeps Back from leading to a used form.
    location.replace(url);
  } else {
    showInstead(page);
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {Answer} answer
 */
function refuse(form, answer) {
  // After a conflict the server offers a new key or version, so that sending again means it.
  // After any other failure the first try may have worked, and the old key prevents a twin.
  if (answer.status === 409) {
    const offered = [...answer.page.forms].find((other) => other.getAttribute("action") === form.getAttribute("action"));
    for (const selector of ["[name=key]", "[name=version]"]) {
      const field = offered?.querySelector(selector);
      if (field) form.querySelector(selector)?.replaceWith(field);
    }
  }
  complain(form, ...explain(answer));
  form.dispatchEvent(new CustomEvent("refused", { detail: answer.status }));
}

/**
 * @param {Answer} answer
 * @returns {(Node | string)[]}
 */
function explain({ status, page, signedOut, givenUp }) {
  if (signedOut) {
    // In this tab it would lose any chosen files.
    const link = Object.assign(document.createElement("a"), { href: "/app/sign-in", target: "_blank", textContent: say("Sign in again") });
    return [say("You are signed out."), " ", link, " ", say("in a new tab, then come back and try once more.")];
  }
  const reason = page.querySelector("[role=alert]:not(:empty)");
  if (reason) return [...reason.childNodes];
  if (givenUp === "cancelled") return [say("The upload is cancelled.")];
  if (givenUp === "too late") return [say("It had all been sent, so the site may have taken it. Reload the page to see.")];
  if (givenUp === "stalled") return [say("The connection stalled. Check it, then try again.")];
  if (status === 413) return [say("That is more than this site takes at once.")];
  if (status === 0) return [say("No answer came, so that may not have gone through. Check your connection, then try again.")];
  return [say("The site is not answering. Try again in a moment.")];
}
