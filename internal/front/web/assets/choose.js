// @ts-check
// One box ticks all those of a list.

import { on } from "./dom.js";

export function chooseAllOnRequest() {
  on("change", "[data-choose-all]", HTMLInputElement, (all) => {
    for (const box of all.form?.elements ?? []) {
      if (box instanceof HTMLInputElement && box.name === "chosen") box.checked = all.checked;
    }
  });
}
