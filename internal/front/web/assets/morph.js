// @ts-check

import { hasTyping } from "./drafts.js";

/**
 * Makes an element like its newer self by changing only what differs, so that
 * focus, scrolling and loaded pictures stay. Children are paired by id, or else by kind and order.
 * @param {Element} old
 * @param {Element} fresh gives up the children that old lacks.
 * @param {string} [spared] selects more elements to leave as they are.
 */
export function morph(old, fresh, spared) {
  if (old.matches("[data-scripted], [aria-busy]") || (spared && old.matches(spared))) return;
  // Its hidden fields say what the typing started from, so they stay too.
  if (old instanceof HTMLFormElement && hasTyping(old)) return;
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }

  morphChildren(old, fresh, spared);
}

/**
 * @param {Element} old
 * @param {Element} fresh
 * @param {string} [spared]
 */
function morphChildren(old, fresh, spared) {
  /** @type {Map<string, Element[]>} */
  const unpaired = new Map();
  for (const child of old.children) unpaired.set(kindOf(child), [...(unpaired.get(kindOf(child)) ?? []), child]);
  const wanted = [...fresh.childNodes].map((child) => {
    const twin = child instanceof Element && unpaired.get(kindOf(child))?.shift();
    if (twin) morph(twin, child, spared);
    return twin || child;
  });
  // What is not wanted goes first, since moving a node past it would cost the node its focus.
  const kept = new Set(wanted);
  // A form that is being sent stays, or its progress and its Cancel button would be lost.
  for (const child of old.querySelectorAll(":scope > form[aria-busy]")) kept.add(child);
  for (const child of [...old.childNodes]) if (!kept.has(child)) child.remove();
  let next = old.firstChild;
  for (const child of wanted) {
    if (child === next) next = child.nextSibling;
    else old.insertBefore(child, next);
  }
}

/**
 * A button changes its class as it toggles, and is still the same button.
 * @param {Element} element
 */
function kindOf(element) {
  const role = element instanceof HTMLButtonElement ? "" : (element.getAttribute("name") ?? element.classList[0]);
  return `${element.tagName} ${element.getAttribute("id") ?? role}`;
}
