// @ts-check
// A browser's own lazy loading reaches several screens ahead, and into every carousel. So near.css keeps
// each picture out of its reach until its frame is marked as near.

import { onEachUpdate } from "./dom.js";

export function loadWhatIsNear() {
  /** @type {WeakSet<Element>} */
  const near = new WeakSet();
  /** @param {Element | null | undefined} frame */
  const mark = (frame) => {
    if (!frame) return;
    near.add(frame);
    frame.classList.add("near");
  };
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) if (isIntersecting) mark(target.firstElementChild);
    },
    { rootMargin: "50% 0px" },
  );
  onEachUpdate(() => {
    for (const slides of document.querySelectorAll(".gallery .slides")) {
      observer.observe(slides);
      for (const frame of slides.children) if (near.has(frame)) mark(frame);
    }
  });
  // A carousel that moves gets the slides in view, and the one after them.
  document.addEventListener(
    "scroll",
    ({ target }) => {
      if (!(target instanceof Element) || !target.matches(".gallery .slides")) return;
      const shown = Math.abs(target.scrollLeft) / target.clientWidth;
      for (let index = Math.floor(shown); index <= Math.ceil(shown) + 1; index++) mark(target.children[index]);
    },
    { capture: true, passive: true },
  );
  document.documentElement.dataset.watching = "";
}
