// @ts-check
// Sends a picture ahead of its post, and keeps trying while the connection is at fault.

import { accountOf } from "./dom.js";
import { say } from "./words.js";

/** @typedef {{id: string, thumbnail_url: string, taken_at: string, caption: string, alt: string}} Upload */

/** How long nothing may move, and how long the server may take over a picture that has all arrived. */
const stallMs = 30_000;
const developingMs = 180_000;
const longestPauseMs = 8_000;

/**
 * Resolves once the site has the file. It rejects with the site's reason for refusing it, or when signal aborts.
 * @param {File} file
 * @param {AbortSignal} signal
 * @param {(state: number | string) => void} report is told the part that is sent, or why it must wait.
 * @returns {Promise<Upload>}
 */
export async function upload(file, signal, report) {
  for (let pauseMs = 500; ; pauseMs = Math.min(2 * pauseMs, longestPauseMs)) {
    signal.throwIfAborted();
    const { status, response } = await attempt(file, signal, report);
    if (status === 201) return response;
    if (status === 401) report(say("You are signed out. Sign in again in a new tab, and this goes on."));
    else if (status === 0 || status === 429 || status >= 502) report(response?.detail ?? say("Waiting for a connection…"));
    else throw new Error(response?.detail ?? (status === 413 ? say("it is more than this site takes") : say("the site could not take it")));
    await new Promise((resolve) => {
      setTimeout(resolve, pauseMs);
      addEventListener("online", resolve, { once: true });
      signal.addEventListener("abort", resolve);
    });
  }
}

/**
 * @param {File} file
 * @param {AbortSignal} signal
 * @param {(state: number) => void} report
 */
async function attempt(file, signal, report) {
  const fields = new FormData();
  fields.append("as", accountOf(document) ?? "");
  fields.append("image_binary_format", file);
  // fetch does not report an upload's progress.
  const request = new XMLHttpRequest();
  const abort = () => request.abort();
  let timer = setTimeout(abort, stallMs);
  request.upload.addEventListener("progress", ({ loaded, total }) => {
    clearTimeout(timer);
    timer = setTimeout(abort, loaded < total ? stallMs : developingMs);
    report(total && loaded / total);
  });
  signal.addEventListener("abort", abort);
  const ended = new Promise((resolve) => request.addEventListener("loadend", resolve));
  request.responseType = "json";
  request.open("POST", "/app/uploads");
  request.send(fields);
  await ended;
  clearTimeout(timer);
  return request;
}

/**
 * Whether the site says that it no longer has an upload.
 * @param {Upload} sent
 */
export async function isGone({ id }) {
  const response = await fetch(`/app/uploads/${id}`).catch(() => undefined);
  return response?.status === 404;
}

/** @param {Upload} sent expires by itself if this fails. */
export function discard({ id }) {
  fetch(`/app/uploads/${id}/discard`, { method: "POST" }).catch(() => {});
}
