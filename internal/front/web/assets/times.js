// @ts-check

import { locale } from "./words.js";

/** Puts dates in the reader's zone, which the server does not know. */
export function localizeTimes() {
  const now = new Date();
  const offset = -now.getTimezoneOffset() * 60_000;
  const zone = (offset < 0 ? "-" : "+") + new Date(Math.abs(offset)).toISOString().slice(11, 16);
  const today = new Date(now.getTime() + offset).toISOString().slice(0, 10);
  for (const link of document.querySelectorAll("a[data-today]")) {
    if (link instanceof HTMLAnchorElement) link.search = new URLSearchParams({ day: `${today}T12:00${zone}` }).toString();
  }
  for (const time of document.querySelectorAll("time")) {
    const at = new Date(time.dateTime);
    if (time.title) continue;
    time.title = at.toLocaleString(locale, { dateStyle: "full", timeStyle: "short" });
    if (time.matches("[data-date]")) time.textContent = at.toLocaleDateString(locale, { dateStyle: "medium" });
  }
}
