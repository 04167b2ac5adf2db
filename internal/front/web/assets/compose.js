// @ts-check
// Each picture is sent as it is chosen, so that Post is one quick step, which can safely be repeated.

import { Attachment } from "./attachment.js";
import { Attachments } from "./attachments.js";
import { accountOf, find, memory } from "./dom.js";
import { discardDraft } from "./drafts.js";
import { complain } from "./messages.js";
import { findOutcome } from "./send.js";
import { locale, say } from "./words.js";

/**
 * Swaps the plain file fields for a list of pictures with previews.
 * @param {HTMLFormElement} form
 */
export function enhanceComposer(form) {
  find(form, ".without-script", HTMLElement).remove();
  form.enctype = "application/x-www-form-urlencoded";
  const memoryKey = JSON.stringify(["pictures", accountOf(document)]);
  const kept = memory.get(memoryKey);
  const attachments = new Attachments(form, kept?.pictures ?? []);
  const keyField = () => find(form, "[name=key]", HTMLInputElement);
  const waiting = find(form, ".waiting", HTMLElement);
  let isPosted = false;

  const refresh = () => {
    const { all } = attachments;
    if (!isPosted) memory.set(memoryKey, all.length ? { key: keyField().value, pictures: all } : undefined);
    offerDate(form, all[0]?.sent?.taken_at);
    const left = all.filter((picture) => picture.isOnItsWay).length;
    find(waiting, "[role=status]", HTMLElement).textContent = say("It will be posted once its pictures are sent: %d of %d.", all.length - left, all.length);
    if (waiting.hidden || left > 0) return;
    waiting.hidden = true;
    form.requestSubmit();
  };
  form.addEventListener("input", refresh);
  form.addEventListener("changed", (event) => {
    // Once Post is pressed, nobody would see what a file offers before it is published.
    if (waiting.hidden && event instanceof CustomEvent && event.detail instanceof Attachment) offerTexts(form, event.detail);
    refresh();
  });
  find(waiting, "button", HTMLButtonElement).addEventListener("click", () => (waiting.hidden = true));

  form.addEventListener("submit", (event) => {
    const { all } = attachments;
    const problems = all.flatMap(({ name, problem }, index) => (problem ? `${say("Picture %d", index + 1)}, ${name}: ${problem}.` : []));
    if (all.length === 0) problems.push(say("Choose at least one picture."));
    if (problems.length === 0 && all.every(({ isReady }) => isReady)) return;
    event.preventDefault();
    complain(form, ...(problems.length ? [problems.join(" ")] : []));
    waiting.hidden = problems.length > 0;
    refresh();
  });
  form.addEventListener("formdata", ({ formData }) => {
    for (const { sent } of attachments.all) if (sent) formData.append("upload", sent.id);
  });

  const recheck = (isSpent = false) => Promise.all(attachments.all.map((picture) => picture.recheck(isSpent))).then(refresh);
  form.addEventListener("refused", (event) => {
    // The server knows a picture only by its number.
    const problem = find(form, ".problem", HTMLElement).firstChild;
    for (const [index, { name }] of attachments.all.entries()) {
      const picture = say("Picture %d", index + 1);
      if (problem instanceof Text) problem.data = problem.data.replace(`${picture}:`, () => `${picture}, ${name}:`);
    }
    refresh();
    // Without an answer, the uploads may be gone because the post has them.
    if (event instanceof CustomEvent && [400, 409].includes(event.detail)) recheck(event.detail === 409);
  });
  form.addEventListener("reset", () => {
    isPosted = true;
    memory.set(memoryKey);
  });
  addEventListener("beforeunload", (event) => {
    if (attachments.all.some((picture) => picture.isOnItsWay)) event.preventDefault();
  });

  if (kept) {
    keyField().value = kept.key;
    resume(form, recheck);
  }
  refresh();
}

/**
 * Leads to the post if the last try made one, and otherwise looks whether the site still has the pictures.
 * @param {HTMLFormElement} form
 * @param {() => void} recheck
 */
async function resume(form, recheck) {
  const made = await findOutcome(form, new FormData(form));
  if (made === null) recheck();
  if (!made) return;
  discardDraft(form);
  location.replace(made);
}

/**
 * @param {HTMLFormElement} form
 * @param {string | undefined} takenAt
 */
function offerDate(form, takenAt) {
  const label = find(form, ".taken", HTMLElement);
  label.hidden = !takenAt;
  if (!takenAt) return;
  const date = new Date(takenAt).toLocaleString(locale, { dateStyle: "long", timeStyle: "short" });
  find(label, "span", HTMLElement).textContent = say("Date the post when its first picture was taken: %s", date);
}

/**
 * Puts the texts that came in a file into the fields that are still empty.
 * @param {HTMLFormElement} form
 * @param {Attachment} picture
 */
function offerTexts(form, { sent, alt }) {
  const caption = find(form, "[name=caption]", HTMLTextAreaElement);
  for (const [field, text] of /** @type {const} */ ([[caption, sent?.caption], [alt, sent?.alt]])) {
    if (!text || field.value) continue;
    field.value = text;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
