// @ts-check
// A page's list, [data-items], grows as it is scrolled, and comes back to the same place.

import { accountOf, announceUpdate, memory, onEachUpdate, parsePage } from "./dom.js";

/** How many more pages than before an item is looked for in, since newer ones push it down. */
const slackPages = 5;
/** The page is hidden while it returns to a place, so no request may hang. */
const stallMs = 30_000;

/**
 * @typedef {object} Place
 * @property {string[]} pages are the addresses of those that were appended.
 * @property {{id: string, top: number}[]} items are the first in view, and stand-ins in case it is gone.
 */

/** @type {WeakMap<Document, string[]>} */
const appended = new WeakMap();

/**
 * Returns undefined after any failure.
 * @param {string} url
 */
export async function fetchPage(url) {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(stallMs) });
    return response.ok ? parsePage(await response.text()) : undefined;
  } catch {
    return undefined;
  }
}

/** @param {Document} page */
function nextLink(page) {
  const link = page.querySelector(".more a[rel=next]");
  return link instanceof HTMLAnchorElement ? link : undefined;
}

/**
 * Appends the next page of a list, and reports whether to go on. After a
 * failure the link is still there, and shows what is wrong when followed.
 * @param {Document} page
 * @param {Map<string, Promise<Document | undefined>>} [fetched]
 */
async function appendNext(page, fetched) {
  const link = nextLink(page);
  const url = link?.getAttribute("href");
  if (!link || !url) return false;
  const next = await (fetched?.get(url) ?? fetchPage(url));
  if (!next || accountOf(next) !== accountOf(page)) return false;
  if (nextLink(page)?.getAttribute("href") !== url) return true;
  const items = [...(next.querySelector("[data-items]")?.children ?? [])];
  const hadFocus = page.activeElement === link;
  page.querySelector("[data-items]")?.append(...items);
  link.closest(".more")?.replaceWith(next.querySelector(".more") ?? "");
  if (hadFocus) items[0]?.querySelector("a")?.focus();
  appended.set(page, [...(appended.get(page) ?? []), url]);
  return true;
}

/** @returns {Place} */
function currentPlace() {
  const items = [...document.querySelectorAll("[data-items] > [id]")].map((item) => ({ id: item.id, top: item.getBoundingClientRect().top }));
  const first = Math.max(0, items.findLastIndex(({ top }) => top <= 0));
  const near = [...items.slice(first, first + 3), ...items.slice(Math.max(0, first - 1), first)];
  return { pages: appended.get(document) ?? [], items: scrollY > 0 ? near : [] };
}

/**
 * Appends pages until the list reaches a place.
 * @param {Document} page
 * @param {Place} place
 */
async function reach(page, { pages, items }) {
  // Unless the list has changed, these are the addresses that it will ask for.
  const fetched = new Map(pages.map((url) => [url, fetchPage(url)]));
  let isPast = items.length === 0;
  for (let count = 0; count < pages.length + slackPages; count++) {
    if (count >= pages.length && isPast) return;
    // A place at the very end of a list cannot be scrolled to the top, so one more page follows it.
    isPast ||= items.some(({ id }) => page.getElementById(id));
    if (!(await appendNext(page, fetched))) return;
  }
}

/** @param {Place} place */
function scrollToPlace({ items }) {
  for (const { id, top } of items) {
    const item = document.getElementById(id);
    if (item) return scrollBy(0, item.getBoundingClientRect().top - top);
  }
}

/**
 * Makes a newer copy of this page as long as this one. Call what it returns once the copy is shown.
 * @param {Document} page
 */
export async function catchUp(page) {
  await reach(page, currentPlace());
  const place = currentPlace();
  appended.set(document, appended.get(page) ?? []);
  return () => scrollToPlace(place);
}

async function returnToPlace() {
  const key = () => `place ${location.pathname}${location.search}`;
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  /** @type {Place | null} */
  const place = visit?.type === "navigate" ? null : memory.get(key());
  history.scrollRestoration = "manual";
  if (place?.items.length) {
    document.body.classList.add("returning");
    await reach(document, place);
    announceUpdate();
    scrollToPlace(place);
    document.body.classList.remove("returning");
  }
  const remember = () => document.body.hidden || memory.set(key(), currentPlace());
  addEventListener("pagehide", remember);
  document.addEventListener("visibilitychange", remember);
}

export async function scrollEndlessly() {
  if (document.querySelector("[data-items]")) await returnToPlace();
  const observer = new IntersectionObserver(async (entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    if (await appendNext(document)) announceUpdate();
  }, { rootMargin: "0px 0px 150% 0px" });
  onEachUpdate(() => {
    observer.disconnect();
    const link = nextLink(document);
    if (link) observer.observe(link);
  });
}
