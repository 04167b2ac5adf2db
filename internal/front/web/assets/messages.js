// @ts-check

import { locale, say } from "./words.js";

/**
 * Shows a passing message in place of any other, and returns it.
 * @param {"status" | "alert"} role
 * @param {(Node | string)[]} words
 */
export function toast(role, words) {
  document.querySelector(".toast")?.remove();
  if (words.length === 0) return undefined;
  const element = document.createElement("p");
  element.className = "toast";
  element.role = role;
  document.body.append(element);
  element.append(...words);
  return element;
}

/**
 * Says what is wrong in a form or, if that is only a button, in a toast. With no words it takes that back.
 * @param {HTMLFormElement} form
 * @param {(Node | string)[]} words
 */
export function complain(form, ...words) {
  if (!form.matches(".fields")) {
    const sentence = document.createElement("span");
    sentence.append(...words);
    toast("alert", words.length ? [sentence] : []);
    return;
  }
  let problem = form.querySelector(".problem");
  if (!problem) {
    if (words.length === 0) return;
    problem = Object.assign(document.createElement("p"), { className: "problem", role: "alert" });
    form.insertBefore(problem, form.querySelector(":scope > .row"));
  }
  problem.replaceChildren(...words);
  if (words.length) problem.scrollIntoView({ block: "nearest" });
}

/** @param {number} bytes */
export function inBytes(bytes) {
  const units = [say("bytes"), say("KiB"), say("MiB"), say("GiB")];
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), units.length - 1);
  return `${(bytes / 1024 ** power).toLocaleString(locale, { maximumFractionDigits: 1, useGrouping: false })} ${units[power]}`;
}
