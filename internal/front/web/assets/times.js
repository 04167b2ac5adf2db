// @ts-check

/** Puts dates in the reader's zone, which the server does not know. */
export function localizeTimes() {
  for (const time of document.querySelectorAll("time")) {
    const at = new Date(time.dateTime);
    if (time.title) continue;
    time.title = at.toLocaleString("en-GB", { dateStyle: "full", timeStyle: "short" });
    if (time.matches("[data-date]")) time.textContent = at.toLocaleDateString("en-GB", { dateStyle: "medium" });
  }
}
