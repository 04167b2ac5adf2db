// @ts-check

import { find, on } from "./dom.js";
import { toast } from "./messages.js";
import { say } from "./words.js";

/** A [data-copy] button copies the text of the element that it selects. */
export function copyOnRequest() {
  on("click", "[data-copy]", HTMLElement, async (button) => {
    const source = find(document, button.dataset.copy ?? "", HTMLElement);
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      toast("status", [say("Copied.")]);
    } catch {
      // A site without HTTPS has no clipboard.
      getSelection()?.selectAllChildren(source);
      toast("status", [say("It is selected, for you to copy.")]);
    }
  });
}
