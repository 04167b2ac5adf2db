// @ts-check
// The first tap of a double tap often puts something else under the finger: a question's
// button, a list's next row, another page. So the second does nothing, whatever it hits.

import { memory, onEachUpdate } from "./dom.js";

const doubleTapMs = 500;
const doubleTapPx = 40;
/** The controls that are meant to be pressed in quick succession. */
const repeatable = "[data-step]";

export function ignoreSecondTaps() {
  /** @type {{x: number, y: number, at: number, target?: Element} | null} */
  let last = memory.get("tap");
  memory.set("tap");
  if (last) last.at = performance.now();

  document.addEventListener("click", (event) => {
    const { clientX: x, clientY: y, timeStamp: at, target } = event;
    const isByKeyboard = event.detail === 0;
    if (isByKeyboard || !(target instanceof Element)) return;
    // One tap on a label makes a second click, on its field.
    if (target !== last?.target && target === last?.target?.closest("label")?.control) return;
    const isSecond = last && at - last.at < doubleTapMs && Math.hypot(x - last.x, y - last.y) < doubleTapPx;
    if (isSecond && !last?.target?.closest(repeatable)?.contains(target)) {
      event.preventDefault();
      event.stopImmediatePropagation();
      return;
    }
    last = { x, y, at, target };
    memory.set("tap", { x, y });
  }, true);

  // After a slow answer, the time counts from when what was tapped made way for something else.
  onEachUpdate(() => {
    if (last?.target && !last.target.isConnected) last = { x: last.x, y: last.y, at: performance.now() };
  });
}
