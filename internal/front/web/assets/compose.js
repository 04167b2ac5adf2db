// @ts-check

import { Attachments } from "./attachments.js";
import { find, parsePage } from "./dom.js";

/**
 * Sends a new post in the background, so that progress shows and a refusal loses nothing.
 * @param {HTMLFormElement} form
 */
export function enhanceComposer(form) {
  find(form, ".without-script", HTMLElement).remove();
  const problem = find(form, ".problem", HTMLElement);
  const progress = find(form, "progress", HTMLProgressElement);
  const status = find(form, "[role=status]", HTMLElement);
  const button = find(form, "button.primary", HTMLButtonElement);
  const attachments = new Attachments(form, complain);

  /** @param {string} text */
  function complain(text) {
    problem.textContent = text;
    if (text) problem.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} activity is "" when idle. */
  function showActivity(activity) {
    status.textContent = activity;
    button.disabled = activity !== "";
    progress.hidden = activity === "";
    progress.removeAttribute("value");
  }

  /** @param {XMLHttpRequest} request */
  function finish(request) {
    if (request.status === 200 && new URL(request.responseURL).searchParams.has("done")) {
      // Replacing the form keeps the Back button from leading to a used one.
      location.replace(request.responseURL);
      return;
    }
    const answer = parsePage(request.responseText);
    // Only a used key is replaced. After any other failure the post may exist, and the key prevents a twin.
    if (request.status === 409) {
      find(form, "[name=key]", HTMLInputElement).value = find(answer, "[name=key]", HTMLInputElement).value;
    }
    showActivity("");
    button.focus();
    complain(explain(request.status, answer));
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (attachments.files.length === 0) {
      complain("Choose at least one picture.");
      return;
    }
    const body = new FormData(form);
    for (const file of attachments.files) body.append("image_binary_format", file);
    complain("");
    showActivity("Uploading…");

    // fetch does not report an upload's progress.
    const request = new XMLHttpRequest();
    request.upload.addEventListener("progress", ({ loaded, total }) => (progress.value = total && loaded / total));
    request.upload.addEventListener("load", () => showActivity("Developing…"));
    request.addEventListener("loadend", () => finish(request));
    request.open("POST", form.action);
    request.send(body);
  });
}

/**
 * @param {number} status is 0 if no answer came.
 * @param {Document} answer may be a proxy's page, and not the site's.
 */
function explain(status, answer) {
  if (status === 401) return "You are signed out. Sign in again in another tab, then press Post here.";
  const reason = answer.querySelector("[role=alert]")?.textContent;
  if (reason) return reason;
  if (status === 413) return "Together these pictures are too large. Remove one, and post it by itself.";
  return "The upload did not get through. Check your connection, or try fewer pictures, then press Post again.";
}
