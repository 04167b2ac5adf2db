// @ts-check
// Keeps a page true to the server, without losing the reader's place.

import { accountOf, announceUpdate, find, onEachUpdate } from "./dom.js";
import { fetchPage } from "./list.js";
import { morph } from "./morph.js";
import { catchUp } from "./place.js";

const pollMs = 2_000;

/** @param {URL} url */
export function isThisPage(url) {
  /** @param {URL | Location} address */
  const plain = ({ pathname, search }) => {
    const query = new URLSearchParams(search);
    query.delete("done");
    query.sort();
    return `${pathname.replace(/\/$/, "")}?${query}`;
  };
  return plain(url) === plain(location);
}

/**
 * Shows the answer to a form. One in a list's item changes no other item, so that a feed holds still,
 * unless the list is data-related: then several may be about the same thing.
 * @param {URL} url
 * @param {Document} page
 * @param {Element | null} item
 */
export async function update(url, page, item) {
  const freshItem = item && page.getElementById(item.id);
  if (!freshItem || item.closest("[data-related]")) return refresh(isThisPage(url) ? page : undefined);
  morph(item, freshItem);
  if (isThisPage(url)) apply(page, "[data-items], .more");
  else announceUpdate();
}

/**
 * Draws the page again, with as much of its list as it has.
 * @param {Document} [page] is its newer self, if that is at hand.
 */
export async function refresh(page) {
  page ??= await fetchPage(location.href);
  // Another account's page would make this one's forms theirs.
  if (!page || accountOf(page) !== accountOf(document)) return;
  const restore = await catchUp(page);
  apply(page);
  restore();
}

/**
 * Shows an answer that has no address of its own.
 * @param {Document} page
 */
export function showInstead(page) {
  document.title = page.title;
  document.body.dataset.account = accountOf(page) ?? "";
  for (const part of [".masthead", "main"]) find(document, part, HTMLElement).replaceWith(find(page, part, HTMLElement));
  scrollTo(0, 0);
  announceUpdate();
}

/**
 * @param {Document} page
 * @param {string} [spared]
 */
function apply(page, spared) {
  for (const part of [".masthead", "main"]) morph(find(document, part, HTMLElement), find(page, part, HTMLElement), spared);
  announceUpdate();
}

/** Changes only the element that shows a job, until that ends, so that the page's forms keep their messages. */
async function followJob() {
  const page = await fetchPage(location.href);
  const shown = document.querySelector("[data-poll]");
  if (!page || !shown) return;
  const fresh = page.getElementById(shown.id);
  if (fresh?.matches("[data-poll]") && accountOf(page) === accountOf(document)) morph(shown, fresh);
  else await refresh(page);
}

export function keepFresh() {
  // Some browsers keep a page for Back although they were told not to.
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    document.body.hidden = true;
    location.reload();
  });
  let timer = 0;
  const poll = () => {
    clearTimeout(timer);
    if (document.querySelector("[data-poll]")) timer = setTimeout(() => (document.hidden ? poll() : followJob().finally(poll)), pollMs);
  };
  onEachUpdate(poll);
}
