// @ts-check
// The reader's place on a page outlasts an update, a reload and Back.

import { announceUpdate, memory } from "./dom.js";
import { append, appended, appendNext, fetchMore, fetchPage, itemsOf, nextLink, sources } from "./list.js";
import { toast } from "./messages.js";
import { say } from "./words.js";

/** How many more pages than before an item is looked for in, since newer ones push it down. */
const slackPages = 5;

/**
 * @typedef {object} Place
 * @property {string[]} pages are the addresses of those that were appended.
 * @property {{id: string, top: number}[]} items are the first in view, and stand-ins in case it is gone.
 * @property {string} [source] is the address of the page that the first came in.
 * @property {string} [link] selects the one that had the focus.
 * @property {boolean} [hadRing] is whether that showed.
 */

/** @returns {Place} */
function currentPlace() {
  const items = itemsOf(document).map((item) => ({ id: item.id, top: item.getBoundingClientRect().top }));
  const first = Math.max(0, items.findLastIndex(({ top }) => top <= 0));
  const near = [...items.slice(first, first + 3), ...items.slice(Math.max(0, first - 1), first)];
  return { pages: appended.get(document) ?? [], items: scrollY > 0 ? near : [], source: sources.get(near[0]?.id) };
}

/**
 * Reports whether the list has the place, and is long enough to be scrolled to it.
 * @param {Place} place
 */
function scrollToPlace({ items }) {
  for (const { id, top } of items) {
    const item = document.getElementById(id);
    if (!item) continue;
    scrollBy(0, item.getBoundingClientRect().top - top);
    return item.getBoundingClientRect().top - top < 1;
  }
  return false;
}

/**
 * Unless a list has changed, the addresses that it had are those that it will ask for.
 * @param {string[]} pages
 */
function fetchAll(pages) {
  return new Map(pages.map((url) => [url, fetchPage(url)]));
}

/**
 * Makes a newer copy of this page as long as this one. Call what it returns once the copy is shown.
 * @param {Document} page
 */
export async function catchUp(page) {
  const { pages, items } = currentPlace();
  const fetched = fetchAll(pages);
  let isPast = items.length === 0;
  for (let count = 0; count < pages.length + (isPast ? 0 : slackPages); count++) {
    // A place at the very end of a list cannot be scrolled to the top, so one more page follows it.
    isPast ||= items.some(({ id }) => page.getElementById(id));
    if (!(await appendNext(page, fetched))) break;
  }
  const place = currentPlace();
  appended.set(document, appended.get(page) ?? []);
  return () => scrollToPlace(place);
}

/**
 * Appends the page that a place is on, however far down that is. A link stands for those between.
 * @param {Place} place
 */
async function skipTo({ pages, items, source }) {
  const link = nextLink(document);
  if (!link || !source || source === link.getAttribute("href") || document.getElementById(items[0].id)) return undefined;
  const page = await fetchMore(source);
  const last = itemsOf(document).at(-1);
  if (!page || !last) return undefined;
  const gap = Object.assign(document.createElement(last.matches("li") ? "li" : "div"), { className: "gap" });
  gap.append(link.cloneNode(true));
  last.after(gap);
  append(document, page);
  appended.set(document, pages.includes(source) ? pages.slice(0, pages.indexOf(source) + 1) : pages);
  return gap;
}

/**
 * Puts in the pages that were skipped, while the page holds still.
 * @param {Element} gap
 */
async function fill(gap) {
  const pages = appended.get(document) ?? [];
  const fetched = fetchAll(pages);
  const link = gap.firstElementChild;
  for (let count = 0; count < pages.length + slackPages && gap.isConnected; count++) {
    const url = link?.getAttribute("href") ?? "";
    const page = await fetchMore(url, fetched.get(url));
    if (!page || !gap.isConnected) return;
    const [place, items, next] = [currentPlace(), itemsOf(page), nextLink(page)?.getAttribute("href")];
    const meeting = items.findIndex(({ id }) => document.getElementById(id));
    gap.before(...(meeting < 0 ? items : items.slice(0, meeting)));
    if (meeting < 0 && next) link?.setAttribute("href", next);
    else gap.remove();
    scrollToPlace(place);
    announceUpdate();
  }
}

/** @param {Place} place */
async function returnInList(place) {
  document.body.classList.add("returning");
  const notice = toast("status", [say("Finding your place…")]);
  let leftAt = scrollY;
  const gap = await skipTo(place);
  // Whoever scrolls meanwhile has chosen another place.
  for (let count = 0; count < slackPages && scrollY === leftAt && !scrollToPlace(place); count++) {
    leftAt = scrollY;
    if (!(await appendNext(document))) break;
  }
  notice?.remove();
  document.body.classList.remove("returning");
  announceUpdate();
  if (gap) fill(gap);
}

function focusedLink() {
  const link = document.activeElement?.closest("main a[href]");
  const { top = -1, bottom = -1 } = link?.getBoundingClientRect() ?? {};
  if (!link || bottom < 0 || top > innerHeight) return {};
  const [within, href] = [link.closest("[id]")?.getAttribute("id"), link.getAttribute("href")].map((text) => `"${CSS.escape(text ?? "")}"`);
  return { link: `[id=${within}][href=${href}], [id=${within}] [href=${href}]`, hadRing: link.matches(":focus-visible") };
}

/**
 * Lets Tab go on from the link that was followed, or else from the first item in view.
 * @param {Place} place
 */
function refocus({ link, hadRing = false, items }) {
  const item = items.map(({ id }) => document.getElementById(id)).find(Boolean);
  const target = (link && document.querySelector(link)) || (item?.querySelector("a") ?? item);
  const options = { preventScroll: true, focusVisible: hadRing };
  if (target instanceof HTMLElement && document.activeElement === document.body) target.focus(options);
}

export async function returnToPlace() {
  const key = () => `place ${location.pathname}${location.search}`;
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  /** @type {Place | null} */
  const place = visit?.type === "navigate" ? null : memory.get(key());
  if (document.querySelector("[data-items]")) history.scrollRestoration = "manual";
  if (place?.items.length) await returnInList(place);
  if (place) refocus(place);
  const remember = () => document.body.hidden || memory.set(key(), { ...currentPlace(), ...focusedLink() });
  addEventListener("pagehide", remember);
  document.addEventListener("visibilitychange", remember);
}
