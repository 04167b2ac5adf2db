// @ts-check
// A page's list, [data-items], grows as it is scrolled.

import { accountOf, announceUpdate, onEachUpdate, parsePage } from "./dom.js";
import { toast } from "./messages.js";
import { say } from "./words.js";

const stallMs = 30_000;
const firstRetryMs = 1_000;
const longestRetryMs = 10_000;

/** The addresses of the pages that were appended to each list. @type {WeakMap<Document, string[]>} */
export const appended = new WeakMap();
/** The address of the page that each item came in, by its id. @type {Map<string, string>} */
export const sources = new Map();

/**
 * @param {string} url
 * @returns {Promise<{page?: Document, isRefused?: boolean}>} has neither after a failure that may pass.
 */
async function request(url) {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(stallMs) });
    return response.ok ? { page: parsePage(await response.text()) } : { isRefused: response.status < 500 && response.status !== 429 };
  } catch {
    return {};
  }
}

/**
 * Returns undefined after any failure.
 * @param {string} url
 */
export async function fetchPage(url) {
  return (await request(url)).page;
}

/**
 * Fetches more of this page's list, and keeps trying while the site is out of reach. It returns undefined if the site refuses.
 * @param {string} url
 * @param {Promise<Document | undefined>} [head] is a first try that is under way.
 */
export async function fetchMore(url, head) {
  let page = await head;
  let isRefused = false;
  let notice;
  for (let waitMs = firstRetryMs; !page; waitMs = Math.min(2 * waitMs, longestRetryMs)) {
    ({ page, isRefused = false } = await request(url));
    if (page || isRefused) break;
    notice ??= toast("alert", [say("The rest of this list did not load. Trying again…")]);
    await new Promise((resume) => {
      setTimeout(resume, waitMs);
      addEventListener("online", resume, { once: true });
    });
  }
  notice?.remove();
  if (!page || accountOf(page) !== accountOf(document)) return undefined;
  for (const { id } of itemsOf(page)) sources.set(id, url);
  return page;
}

/** @param {Document} page */
export function itemsOf(page) {
  return [...page.querySelectorAll("[data-items] > [id]")];
}

/** @param {Document} page */
export function nextLink(page) {
  const link = page.querySelector(".more a[rel=next]");
  return link instanceof HTMLAnchorElement ? link : undefined;
}

/**
 * Puts a later page's items at the end of a list, with its link to the rest.
 * @param {Document} page
 * @param {Document} later
 */
export function append(page, later) {
  const items = itemsOf(later).filter(({ id }) => !page.getElementById(id));
  const link = nextLink(page);
  const hadFocus = page.activeElement === link;
  page.querySelector("[data-items]")?.append(...items);
  link?.closest(".more")?.replaceWith(later.querySelector(".more") ?? "");
  if (hadFocus) items[0]?.querySelector("a")?.focus();
}

/**
 * Appends the next page of a list, and reports whether to go on. After a
 * refusal the link is still there, and shows what is wrong when followed.
 * @param {Document} page
 * @param {Map<string, Promise<Document | undefined>>} [fetched]
 */
export async function appendNext(page, fetched) {
  const url = nextLink(page)?.getAttribute("href");
  const next = url && (await fetchMore(url, fetched?.get(url)));
  if (!next) return false;
  if (nextLink(page)?.getAttribute("href") !== url) return true;
  append(page, next);
  appended.set(page, [...(appended.get(page) ?? []), url]);
  return true;
}

export function scrollEndlessly() {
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
