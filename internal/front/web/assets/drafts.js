// @ts-check
// What is typed in a form, and whom it is meant for, outlasts a reload, a look at another page and signing in again.

import { accountOf, memory, on } from "./dom.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */

/** @param {HTMLFormElement} form */
function fieldsOf(form) {
  return /** @type {Field[]} */ ([...form.querySelectorAll("textarea[name]:not(.attachment *), input[name]:not([type], [autocomplete=off]), select[name=visibility], [name=sensitive], [name=as_taken]")]);
}

/** @param {Field} field @returns {field is HTMLInputElement} */
function isCheckbox(field) {
  return field.type === "checkbox";
}

/** @param {Field} field */
function valueOf(field) {
  return isCheckbox(field) ? String(field.checked) : field.value;
}

/** @param {Field} field */
function defaultOf(field) {
  if (field instanceof HTMLSelectElement) return [...field.options].find((option) => option.defaultSelected)?.value;
  return field.type === "checkbox" ? String(field.hasAttribute("checked")) : field.defaultValue;
}

/**
 * @param {Field} field
 * @param {string} value
 */
function restore(field, value) {
  if (isCheckbox(field)) field.checked = value === "true";
  else field.value = value;
  field.closest("details")?.setAttribute("open", "");
}

/**
 * A draft belongs to an account, and to the text that it started from: it is not put over a newer edit.
 * @param {HTMLFormElement} form
 * @param {Field} field
 */
function keyOf(form, field) {
  const place = fieldsOf(form).filter(({ name }) => name === field.name).indexOf(field);
  return JSON.stringify(["draft", accountOf(document), form.getAttribute("action"), field.name, place, defaultOf(field)]);
}

/** @param {HTMLFormElement} form */
export function hasTyping(form) {
  return fieldsOf(form).some((field) => valueOf(field) !== defaultOf(field));
}

/** @param {HTMLFormElement} form */
export function discardDraft(form) {
  for (const field of fieldsOf(form)) memory.set(keyOf(form, field));
  form.reset();
}

export function keepDrafts() {
  if (!accountOf(document)) return;
  const posting = "form[method=post]";
  on("input", posting, HTMLFormElement, (form, { target }) => {
    const field = fieldsOf(form).find((candidate) => candidate === target);
    if (field) memory.set(keyOf(form, field), valueOf(field));
  });
  on("click", posting, HTMLFormElement, (form, { target }) => {
    if (target instanceof Element && target.closest("[data-discard]")) discardDraft(form);
  });
  for (const form of document.forms) {
    for (const field of fieldsOf(form)) {
      const kept = memory.get(keyOf(form, field));
      if (typeof kept === "string") restore(field, kept);
    }
  }
}
