// @ts-check

/**
 * Finds an element that the templates promise.
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(parent, selector, type) {
  const element = parent.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/**
 * Parses another of the site's pages. Nothing in it runs or loads.
 * @param {string} html
 */
export function parsePage(html) {
  return new DOMParser().parseFromString(html, "text/html");
}
