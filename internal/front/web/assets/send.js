// @ts-check

import { find, parsePage } from "./dom.js";
import { say } from "./words.js";

/** How long nothing may move before a request is given up. */
const stallMs = 30_000;
/** How long the server may take over pictures that have all arrived. */
const developingMs = 180_000;

/**
 * @typedef {object} Answer
 * @property {number} status is 0 if none came.
 * @property {URL} url is where any redirects led.
 * @property {boolean} redirected
 * @property {Document} page may be a proxy's, and not the site's.
 * @property {boolean} signedOut
 * @property {"cancelled" | "too late" | "stalled" | ""} givenUp
 */

/**
 * Posts a form. Its controls are locked meanwhile, so that what is sent is what is shown.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 * @returns {Promise<Answer>}
 */
export async function send(form, submitter) {
  const action = new URL(submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "", location.href);
  const fields = new FormData(form, submitter);
  const hasFiles = form.enctype === "multipart/form-data";
  const unlock = lock(form);

  // fetch does not report an upload's progress.
  const request = new XMLHttpRequest();
  /** @type {Answer["givenUp"]} */
  let givenUp = "";
  /** @param {Answer["givenUp"]} reason */
  const giveUp = (reason) => {
    givenUp = reason;
    request.abort();
  };
  let timer = 0;
  /** @param {number} ms */
  const allow = (ms) => {
    clearTimeout(timer);
    timer = setTimeout(giveUp, ms, "stalled");
  };
  request.upload.addEventListener("progress", () => allow(stallMs));
  let isAllSent = false;
  request.upload.addEventListener("load", () => {
    isAllSent = true;
    allow(hasFiles ? developingMs : stallMs);
  });
  showProgress(form, request, () => giveUp(isAllSent ? "too late" : "cancelled"));
  // Leaving the page would end an upload.
  const warn = (/** @type {Event} */ event) => hasFiles && event.preventDefault();
  addEventListener("beforeunload", warn);
  const ended = new Promise((resolve) => request.addEventListener("loadend", resolve));
  request.open("POST", action);
  allow(stallMs);
  request.send(hasFiles ? fields : new URLSearchParams([...fields].map(([name, value]) => [name, String(value)])));
  await ended;
  clearTimeout(timer);
  removeEventListener("beforeunload", warn);

  let url = new URL(request.responseURL || action);
  let { status } = request;
  // A proxy's 502 or 504 says as little of what became of the form as silence does.
  const made = [0, 502, 504].includes(status) && (await findOutcome(form, fields));
  if (made) [url, status] = [made, 200];
  unlock();
  return { status, url, redirected: url.href !== action.href, page: parsePage(request.responseText), signedOut: !!request.getResponseHeader("Signed-Out"), givenUp };
}

/**
 * Asks the form's data-outcome address, which redirects if the form's uploads have made a post.
 * It gives null if they have not, and undefined if no answer came.
 * @param {HTMLFormElement} form
 * @param {FormData} fields
 */
export async function findOutcome(form, fields) {
  if (!form.dataset.outcome) return undefined;
  const uploads = new URLSearchParams(fields.getAll("upload").map((id) => ["upload", String(id)]));
  const response = await fetch(`${form.dataset.outcome}?${uploads}`, { signal: AbortSignal.timeout(3_000) }).catch(() => undefined);
  if (!response?.ok) return undefined;
  const url = new URL(response.url);
  return url.searchParams.has("done") ? url : null;
}

/** @param {HTMLFormElement} form */
function lock(form) {
  const focused = document.activeElement;
  const controls = [...form.querySelectorAll(":is(button, input, select, textarea):enabled:not([data-cancel])")];
  for (const control of controls) control.toggleAttribute("disabled", true);
  form.ariaBusy = "true";
  return () => {
    form.ariaBusy = null;
    form.querySelector(".sending")?.toggleAttribute("hidden", true);
    for (const control of controls) control.removeAttribute("disabled");
    const isFocusAdrift = document.activeElement === document.body || form.contains(document.activeElement);
    if (focused instanceof HTMLElement && isFocusAdrift) focused.focus({ preventScroll: true });
  };
}

/**
 * @param {HTMLFormElement} form
 * @param {XMLHttpRequest} request
 * @param {() => void} cancel
 */
function showProgress(form, request, cancel) {
  const region = form.querySelector(".sending");
  if (!(region instanceof HTMLElement)) return;
  const bar = find(region, "progress", HTMLProgressElement);
  const status = find(region, "[role=status]", HTMLElement);
  /** @param {string} activity */
  const begin = (activity) => {
    status.textContent = activity;
    bar.removeAttribute("value");
  };
  begin(say("Uploading…"));
  request.upload.addEventListener("progress", ({ loaded, total }) => (bar.value = total && loaded / total));
  request.upload.addEventListener("load", () => begin(say("Working on it…")));
  find(region, "[data-cancel]", HTMLButtonElement).onclick = cancel;
  region.hidden = false;
  region.scrollIntoView({ block: "nearest" });
}
