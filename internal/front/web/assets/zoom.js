// @ts-check
// A picture in the viewer is zoomed by making it wider than its slide, which the browser then scrolls.

import { find } from "./dom.js";

const keyFactor = 1.5;
const leastTapFactor = 2.5;
const keyPanPx = 80;
/** A mouse that has moved this far while pressed is dragging, and not clicking. */
const dragPx = 5;

/** @type {Record<string, [number, number] | undefined>} */
const directions = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number | undefined>} */
const factors = { "+": keyFactor, "=": keyFactor, "-": 1 / keyFactor, 0: 0 };

/**
 * Sets the width of a slide's picture, within bounds, and holds one point of the screen still.
 * @param {HTMLElement} slide
 * @param {(box: DOMRect) => number} widthFor is given the picture's box as it is.
 */
function zoom(slide, widthFor, x = innerWidth / 2, y = innerHeight / 2) {
  const picture = find(slide, "img", HTMLImageElement);
  if (!picture.naturalWidth) return;
  const before = picture.getBoundingClientRect();
  slide.classList.remove("zoomed");
  picture.style.width = "";
  const fit = picture.getBoundingClientRect().width;
  const width = Math.min(widthFor(before), Math.max(4 * fit, 2 * (Number(slide.dataset.largestWidth) || picture.naturalWidth)));
  if (width < fit + 1) return;
  slide.classList.add("zoomed");
  slide.tabIndex = 0;
  picture.style.width = `${width}px`;
  const after = picture.getBoundingClientRect();
  const scale = after.width / before.width;
  slide.scrollBy(after.left + (x - before.left) * scale - x, after.top + (y - before.top) * scale - y);
  sharpen(slide, picture);
}

/**
 * @param {HTMLElement} slide
 * @param {HTMLImageElement} picture
 */
function sharpen(slide, picture) {
  const { largest } = slide.dataset;
  if (!largest) return;
  delete slide.dataset.largest;
  // If it does not load, the smaller file stays, and the next zoom tries again.
  Object.assign(new Image(), { src: largest }).decode().then(() => (picture.src = largest), () => (slide.dataset.largest = largest));
}

/**
 * Zooms out, or else in until the picture fills the screen.
 * @param {HTMLElement} slide
 * @param {number} [x]
 * @param {number} [y]
 */
function toggle(slide, x, y) {
  const isZoomed = slide.matches(".zoomed");
  zoom(slide, ({ width, height }) => (isZoomed ? 0 : Math.max(leastTapFactor * width, slide.clientWidth, (slide.clientHeight * width) / height)), x, y);
}

/** @param {TouchList} touches */
function spreadOf([a, b]) {
  return { distance: Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY), x: (a.clientX + b.clientX) / 2, y: (a.clientY + b.clientY) / 2 };
}

/**
 * @param {HTMLDialogElement} viewer
 * @param {() => HTMLElement} shown returns the slide.
 */
export function enableZoom(viewer, shown) {
  let draggedPx = 0;
  viewer.addEventListener("pointerdown", () => (draggedPx = 0));
  viewer.addEventListener("pointermove", ({ pointerType, buttons, movementX, movementY }) => {
    if (pointerType !== "mouse" || buttons !== 1) return;
    draggedPx += Math.hypot(movementX, movementY);
    shown().scrollBy(-movementX, -movementY);
  });
  viewer.addEventListener("click", ({ target, clientX, clientY }) => {
    if (!(target instanceof Element)) return;
    if (target.closest("[data-zoom]")) toggle(shown());
    else if (draggedPx >= dragPx) return;
    else if (target.matches("img, .zoomed")) toggle(shown(), clientX, clientY);
    else if (target === shown()) viewer.close();
  });

  let startDistance = 1;
  let startWidth = 0;
  viewer.addEventListener("touchstart", (event) => {
    if (event.touches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    startDistance = spreadOf(event.touches).distance;
    startWidth = find(shown(), "img", HTMLImageElement).width;
  });
  viewer.addEventListener("touchmove", ({ touches }) => {
    if (touches.length !== 2) return;
    const { distance, x, y } = spreadOf(touches);
    zoom(shown(), () => (startWidth * distance) / startDistance, x, y);
  });
  // This is how a pinch on a touchpad arrives.
  viewer.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(shown(), ({ width }) => width * Math.exp(-event.deltaY / 100), event.clientX, event.clientY);
  });

  // The focus may have been on an arrow that zooming hid.
  document.addEventListener("keydown", (event) => {
    if (!viewer.open || event.ctrlKey || event.metaKey || event.altKey) return;
    const [factor, direction] = [factors[event.key], directions[event.key]];
    if (factor !== undefined) zoom(shown(), ({ width }) => width * factor);
    else if (direction && shown().matches(".zoomed")) shown().scrollBy(direction[0] * keyPanPx, direction[1] * keyPanPx);
    else return;
    event.preventDefault();
  });
}
