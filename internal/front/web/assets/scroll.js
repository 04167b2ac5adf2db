// @ts-check

import { find, parsePage } from "./dom.js";

const nextLink = ".more a[rel=next]";

/** Appends the next page of a list whenever its link comes near. */
export function scrollEndlessly() {
  const link = document.querySelector(nextLink);
  if (!(link instanceof HTMLAnchorElement)) return;
  const observer = new IntersectionObserver(async (entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    // After a failure the link is still there, and shows what is wrong when followed.
    if (await append(link).catch(() => false)) scrollEndlessly();
  }, { rootMargin: "0px 0px 150% 0px" });
  observer.observe(link);
}

/** @param {HTMLAnchorElement} link */
async function append(link) {
  const response = await fetch(link.href);
  const page = parsePage(await response.text());
  const items = page.querySelector("[data-items]");
  if (!response.ok || !items) return false;
  const hadFocus = document.activeElement === link;
  const firstNewLink = items.querySelector("a");
  find(document, "[data-items]", HTMLElement).append(...items.children);
  link.closest(".more")?.replaceWith(page.querySelector(".more") ?? "");
  if (hadFocus) firstNewLink?.focus();
  return true;
}
