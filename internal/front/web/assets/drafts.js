// @ts-check
// What is typed in a form outlasts a reload, a look at another page and signing in again.

import { accountOf, memory, on } from "./dom.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

/** @param {HTMLFormElement} form */
function textFields(form) {
  return /** @type {Field[]} */ ([...form.querySelectorAll("textarea[name], input[name]:not([type], [autocomplete=off])")]);
}

/**
 * A draft belongs to an account, and to the text that it started from: it is not put over a newer edit.
 * @param {HTMLFormElement} form
 * @param {Field} field
 */
function keyOf(form, field) {
  const place = textFields(form).filter(({ name }) => name === field.name).indexOf(field);
  return JSON.stringify(["draft", accountOf(document), form.getAttribute("action"), field.name, place, field.defaultValue]);
}

/** @param {HTMLFormElement} form */
export function hasTyping(form) {
  return textFields(form).some((field) => field.value !== field.defaultValue);
}

/** @param {HTMLFormElement} form */
export function discardDraft(form) {
  for (const field of textFields(form)) memory.set(keyOf(form, field));
  form.reset();
}

export function keepDrafts() {
  if (!accountOf(document)) return;
  const posting = "form[method=post]";
  on("input", posting, HTMLFormElement, (form, { target }) => {
    const field = textFields(form).find((candidate) => candidate === target);
    if (field) memory.set(keyOf(form, field), field.value);
  });
  on("click", posting, HTMLFormElement, (form, { target }) => {
    if (target instanceof Element && target.closest("[data-discard]")) discardDraft(form);
  });
  for (const form of document.forms) {
    for (const field of textFields(form)) field.value = memory.get(keyOf(form, field)) ?? field.value;
  }
}
