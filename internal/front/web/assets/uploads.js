// @ts-check
// Sends a picture ahead of its post, and keeps trying while the connection is at fault.

import { accountOf } from "./dom.js";
import { say } from "./words.js";

/** @typedef {{id: string, state: string, progress: number, error?: string, thumbnail_url: string, taken_at: string, caption: string, alt: string, has_motion: boolean}} Upload */

/** How long nothing may move, and how long the server may take over a picture that has all arrived. */
const stallMs = 30_000;
const developingMs = 180_000;
const longestPauseMs = 8_000;
const pollMs = 1_000;

/**
 * Resolves once the site has the file. It rejects with the site's reason for refusing it, or when signal aborts.
 * @param {File} file
 * @param {boolean} withMotion publishes the clip within a Motion Photo.
 * @param {AbortSignal} signal
 * @param {(state: number | string) => void} report is told the part that is sent, or why it must wait.
 * @returns {Promise<Upload>}
 */
export async function upload(file, withMotion, signal, report) {
  for (let pauseMs = 500; ; pauseMs = Math.min(2 * pauseMs, longestPauseMs)) {
    signal.throwIfAborted();
    const { status, response } = await attempt(file, withMotion, signal, report);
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
 * Resolves once the site has converted a clip, and rejects as upload does.
 * @param {Upload} sent
 * @param {AbortSignal} signal
 * @param {(sent: Upload) => void} report
 */
export async function untilReady(sent, signal, report) {
  while (sent.state === "processing") {
    report(sent);
    await new Promise((resolve) => setTimeout(resolve, pollMs));
    signal.throwIfAborted();
    const response = await fetch(`/app/uploads/${sent.id}`).catch(() => undefined);
    if (response?.status === 404) throw new Error(say("choose it again, since the site does not have it"));
    if (response?.ok) sent = await response.json().catch(() => sent);
  }
  if (sent.state === "failed") throw new Error(sent.error);
  return sent;
}

/**
 * @param {File} file
 * @param {boolean} withMotion
 * @param {AbortSignal} signal
 * @param {(state: number) => void} report
 */
async function attempt(file, withMotion, signal, report) {
  const fields = new FormData();
  fields.append("as", accountOf(document) ?? "");
  fields.append("motion", String(withMotion));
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
