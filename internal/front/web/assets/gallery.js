// @ts-check
// Carousels and the full-screen viewer. Both are rows that the browser scrolls and snaps, which gives swiping.

import { playClip, stopClips } from "./clips.js";
import { find, on, onEachUpdate } from "./dom.js";
import { enableZoom } from "./zoom.js";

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
  markShown(slides);
}

/** @param {Element} slides */
function markShown(slides) {
  const position = positionOf(slides);
  if (headings.get(slides) === position) headings.delete(slides);
  slides.toggleAttribute("data-has-previous", position > 0);
  slides.toggleAttribute("data-at-last", position >= slides.children.length - 1);
  // The keyboard reaches only the picture that is shown, so that Enter opens that one.
  const frames = [...slides.querySelectorAll("a")].filter((link) => link.matches(".frame"));
  const shown = frames[headings.get(slides) ?? position];
  for (const frame of frames) frame.tabIndex = frame === shown ? 0 : -1;
  if (frames.some((frame) => frame === document.activeElement)) shown?.focus({ preventScroll: true });
}

/**
 * @param {HTMLDialogElement} viewer
 * @param {HTMLAnchorElement} opened
 */
function view(viewer, opened) {
  const frames = /** @type {HTMLAnchorElement[]} */ ([...(opened.closest(".slides")?.querySelectorAll(".frame") ?? [])]);
  const slides = find(viewer, ".slides", HTMLElement);
  slides.replaceChildren(...frames.map((frame) => {
    const { alt, className } = find(frame, "img:not(.blur)", HTMLImageElement);
    const slide = document.createElement("div");
    Object.assign(slide.dataset, frame.dataset);
    slide.append(Object.assign(new Image(), { loading: "lazy", draggable: false, src: frame.href, alt, className }), frame.querySelector(".count")?.cloneNode(true) ?? "");
    const play = frame.parentElement?.querySelector(":scope > .play");
    slide.classList.toggle("clip", !!play);
    if (play) slide.append(play.cloneNode(true));
    return slide;
  }));
  viewer.showModal();
  headings.delete(slides);
  slides.scrollLeft = frames.indexOf(opened) * slides.clientWidth;
  markShown(slides);
}

/**
 * An open viewer is a step in the history, so that Back closes it.
 * @param {HTMLDialogElement} viewer
 */
function openOnRequest(viewer) {
  /** @type {HTMLAnchorElement | undefined} */
  let opened;
  on("click", ".gallery .frame", HTMLAnchorElement, (frame, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    opened = frame;
    if (history.state !== "viewer") history.pushState("viewer", "");
    stopClips(document);
    view(viewer, frame);
    const slides = find(viewer, ".slides", HTMLElement);
    const shown = slides.children[positionOf(slides)];
    // Someone who taps a Live Photo may want only the still, so that stays silent.
    if (shown.matches(".clip")) playClip(shown, !!shown.querySelector(".live"));
  });
  // The event comes a little later, when the viewer may be open again.
  viewer.addEventListener("close", () => !viewer.open && history.state === "viewer" && history.back());
  viewer.addEventListener("close", () => !viewer.open && stopClips(viewer));
  const follow = () => {
    if (history.state !== "viewer") viewer.close();
    else if (opened?.isConnected) view(viewer, opened);
    else history.back();
  };
  addEventListener("popstate", follow);
  follow();
}

export function enhanceGalleries() {
  const viewer = find(document, ".viewer", HTMLDialogElement);
  const viewed = find(viewer, ".slides", HTMLElement);
  openOnRequest(viewer);
  enableZoom(viewer, () => /** @type {HTMLElement} */ (viewed.children[positionOf(viewed)]));
  on("click", "[data-step]", HTMLElement, (arrow) => step(arrow.parentElement ?? arrow, Number(arrow.dataset.step)));
  document.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const gallery = viewer.open ? viewer : document.activeElement?.closest(".carousel");
    if (!by || !gallery || event.defaultPrevented || event.target instanceof HTMLVideoElement || event.altKey || event.metaKey) return;
    event.preventDefault();
    step(gallery, by);
  });
  document.addEventListener("scroll", ({ target }) => target instanceof Element && target.matches(".slides") && markShown(target), true);
  on("pointerdown", ".slides", HTMLElement, (slides) => headings.delete(slides));
  onEachUpdate(() => document.querySelectorAll(".carousel .slides").forEach(markShown));
}
