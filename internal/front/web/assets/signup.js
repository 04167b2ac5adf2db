// @ts-check

import { on } from "./dom.js";

/** Fills in the login from the first word of the name, until the newcomer types one of their own. */
export function suggestLogin() {
  on("input", "[data-suggests-login]", HTMLInputElement, (name) => {
    const login = name.form?.elements.namedItem("login");
    if (!(login instanceof HTMLInputElement) || login.value !== (login.dataset.suggested ?? "")) return;
    login.value = login.dataset.suggested = name.value.toLowerCase().match(/[\p{L}\p{M}\p{Nd}]+/u)?.[0] ?? "";
  });
}
