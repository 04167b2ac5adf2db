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
 * Listens on every element that matches, including those that come later.
 * @template {keyof DocumentEventMap} K
 * @template {Element} T
 * @param {K} name
 * @param {string} selector
 * @param {new () => T} type
 * @param {(element: T, event: DocumentEventMap[K]) => void} listener
 */
export function on(name, selector, type, listener) {
  document.addEventListener(name, (event) => {
    const element = event.target instanceof Element && event.target.closest(selector);
    if (element instanceof type) listener(element, event);
  });
}

/**
 * Parses another of the site's pages. Nothing in it runs or loads.
 * @param {string} html
 */
export function parsePage(html) {
  return new DOMParser().parseFromString(html, "text/html");
}

/**
 * Whom a page was drawn for, or "" for a stranger.
 * @param {Document} page
 */
export function accountOf(page) {
  return page.body.dataset.account;
}

/**
 * Runs now, and whenever the page has gained or changed content.
 * @param {() => void} decorate
 */
export function onEachUpdate(decorate) {
  document.addEventListener("updated", decorate);
  decorate();
}

export function announceUpdate() {
  document.dispatchEvent(new Event("updated"));
}

/** What a tab remembers across pages. A browser may refuse storage, and then nothing is remembered. */
export const memory = {
  /** @param {string} key */
  get(key) {
    try {
      return JSON.parse(sessionStorage.getItem(key) ?? "null");
    } catch {
      return null;
    }
  },
  /**
   * @param {string} key
   * @param {unknown} [value] is left out to forget it.
   */
  set(key, value) {
    try {
      if (value === undefined) sessionStorage.removeItem(key);
      else sessionStorage.setItem(key, JSON.stringify(value));
    } catch {}
  },
  clear() {
    try {
      sessionStorage.clear();
    } catch {}
  },
};
