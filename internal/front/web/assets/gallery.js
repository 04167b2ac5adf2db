// @ts-check
// Carousels and the full-screen viewer. Both are rows that the browser scrolls and snaps, which gives swiping.

import { find, on, onEachUpdate } from "./dom.js";

/** @param {Element} slides */
function positionOf(slides) {
  return Math.round(slides.scrollLeft / slides.clientWidth);
}

/** Where each row is heading, so that quick presses add up. @type {WeakMap<Element, number>} */
const headings = new WeakMap();

/**
 * @param {Element} gallery
 * @param {number} by
 */
function step(gallery, by) {
  const slides = find(gallery, ".slides", HTMLElement);
  const position = Math.min(Math.max((headings.get(slides) ?? positionOf(slides)) + by, 0), slides.children.length - 1);
  headings.set(slides, position);
  slides.scrollTo({ left: position * slides.clientWidth, behavior: matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth" });
}

/** @param {Element} slides */
function markEnds(slides) {
  const position = positionOf(slides);
  if (headings.get(slides) === position) headings.delete(slides);
  slides.toggleAttribute("data-has-previous", position > 0);
  slides.toggleAttribute("data-at-last", position >= slides.children.length - 1);
}

/**
 * @param {HTMLDialogElement} viewer
 * @param {HTMLAnchorElement} opened
 */
function view(viewer, opened) {
  const frames = /** @type {HTMLAnchorElement[]} */ ([...(opened.parentElement?.children ?? [])]);
  const slides = find(viewer, ".slides", HTMLElement);
  slides.replaceChildren(...frames.map((frame) => {
    const { alt, className } = find(frame, "img:not(.blur)", HTMLImageElement);
    const slide = document.createElement("div");
    slide.append(Object.assign(new Image(), { loading: "lazy", src: frame.href, alt, className }), frame.querySelector(".count")?.cloneNode(true) ?? "");
    return slide;
  }));
  viewer.showModal();
  headings.delete(slides);
  slides.scrollLeft = frames.indexOf(opened) * slides.clientWidth;
  markEnds(slides);
}

export function enhanceGalleries() {
  const viewer = find(document, ".viewer", HTMLDialogElement);
  on("click", ".gallery .frame", HTMLAnchorElement, (frame, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    view(viewer, frame);
  });
  on("click", ".viewer .slides > div", HTMLElement, (slide, { target }) => target === slide && viewer.close());
  on("click", "[data-step]", HTMLElement, (arrow) => step(arrow.parentElement ?? arrow, Number(arrow.dataset.step)));
  document.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const gallery = viewer.open ? viewer : document.activeElement?.closest(".carousel");
    if (!by || !gallery || event.altKey || event.metaKey) return;
    event.preventDefault();
    step(gallery, by);
  });
  document.addEventListener("scroll", ({ target }) => target instanceof Element && target.matches(".slides") && markEnds(target), true);
  on("pointerdown", ".slides", HTMLElement, (slides) => headings.delete(slides));
  onEachUpdate(() => document.querySelectorAll(".carousel .slides").forEach(markEnds));
}
