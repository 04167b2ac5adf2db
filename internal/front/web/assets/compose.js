// @ts-check

import { Attachments } from "./attachments.js";
import { find } from "./dom.js";
import { complain } from "./messages.js";

/**
 * Swaps the plain file fields for a list of pictures with previews.
 * @param {HTMLFormElement} form
 */
export function enhanceComposer(form) {
  find(form, ".without-script", HTMLElement).remove();
  const attachments = new Attachments(form);

  form.addEventListener("submit", (event) => {
    if (attachments.files.length > 0) return;
    event.preventDefault();
    complain(form, "Choose at least one picture.");
  });
  form.addEventListener("formdata", ({ formData }) => {
    for (const file of attachments.files) formData.append("image_binary_format", file);
  });
  // The server knows a picture only by its number.
  form.addEventListener("refused", () => {
    const problem = find(form, ".problem", HTMLElement);
    const [, number, reason] = problem.textContent?.match(/^Picture (\d+): (.*)/) ?? [];
    if (reason) problem.textContent = `Picture ${number}, ${attachments.blame(Number(number) - 1)}: ${reason}`;
  });

  // Typed text is kept for the way back, but files cannot be.
  let isPosted = false;
  form.addEventListener("reset", () => (isPosted = true));
  addEventListener("beforeunload", (event) => {
    if (attachments.files.length > 0 && !isPosted) event.preventDefault();
  });
}
