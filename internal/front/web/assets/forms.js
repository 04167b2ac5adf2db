// @ts-check

const doubleClickMs = 2_000;

/** Swaps a subscribe button for its opposite, so that the reader keeps their place in a list. */
export function subscribeInPlace() {
  // The second half of a double click would land on the opposite button.
  document.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target instanceof Element && event.target.closest(".subscribe")) event.preventDefault();
  });
  document.addEventListener("submit", async (event) => {
    const { target: form, submitter: pressed } = event;
    if (!(form instanceof HTMLFormElement && form.matches(".subscribe") && pressed instanceof HTMLButtonElement)) return;
    event.preventDefault();
    const response = await fetch(pressed.formAction, { method: "POST", redirect: "manual" }).catch(() => undefined);
    if (response?.type !== "opaqueredirect") {
      // Sent the plain way, it leads to a page that says what is wrong.
      form.action = pressed.formAction;
      form.submit();
      return;
    }
    for (const button of form.querySelectorAll("button")) {
      button.hidden = button === pressed;
      if (!button.hidden) button.focus();
    }
  });
}

/** Ignores the second half of a double click, which would find a new login already taken. */
export function sendFormsOnce() {
  let sentAt = -Infinity;
  document.addEventListener("submit", (event) => {
    if (event.defaultPrevented) return;
    if (event.timeStamp - sentAt < doubleClickMs) event.preventDefault();
    else sentAt = event.timeStamp;
  });
}
