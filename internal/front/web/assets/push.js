// @ts-check

import { on, onEachUpdate } from "./dom.js";
import { complain } from "./messages.js";
import { say } from "./words.js";

/** The forms whose fields are those of this browser's subscription. @type {WeakMap<HTMLFormElement, Record<string, string>>} */
const prepared = new WeakMap();

/** Lets the settings turn this browser's pushes on and off. It comes before any other listener to forms. */
export function offerPush() {
  if (!document.querySelector("[data-push]") || !("PushManager" in window)) return;
  onEachUpdate(showState);
  on("submit", "form[data-push-state]", HTMLFormElement, async (form, event) => {
    if (prepared.has(form)) return;
    event.preventDefault();
    try {
      prepared.set(form, await (form.dataset.pushState === "off" ? subscribe(form) : unsubscribe()));
    } catch {
      const isDenied = Notification.permission === "denied";
      return complain(form, isDenied ? say("Your browser blocks this site’s notifications. Allow them in its settings.") : say("Your browser could not turn them on. Try again in a moment."));
    }
    // A form cannot be submitted while its own event is still being fired.
    setTimeout(() => {
      form.addEventListener("formdata", ({ formData }) => Object.entries(prepared.get(form) ?? {}).forEach(([name, value]) => formData.set(name, value)), { once: true });
      form.requestSubmit();
      prepared.delete(form);
    });
  });
}

async function current() {
  return (await navigator.serviceWorker.getRegistration())?.pushManager.getSubscription();
}

async function showState() {
  const subscription = await current();
  const known = document.querySelector("[data-push]")?.getAttribute("data-push")?.split(" ") ?? [];
  const state = subscription && known.includes(subscription.endpoint) ? "on" : "off";
  for (const part of document.querySelectorAll("[data-push-state]")) part.toggleAttribute("hidden", part.getAttribute("data-push-state") !== state);
}

/** @param {HTMLFormElement} form */
async function subscribe(form) {
  // Safari asks only in direct answer to a tap.
  if ((await Notification.requestPermission()) !== "granted") throw new Error("not permitted");
  await navigator.serviceWorker.register("/app/worker.js", { scope: "/" });
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier one may be for another account, or another key.
  await unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: form.closest("[data-key]")?.getAttribute("data-key") });
  return { endpoint: subscription.endpoint, ...subscription.toJSON().keys };
}

async function unsubscribe() {
  const subscription = await current();
  await subscription?.unsubscribe();
  return { endpoint: subscription?.endpoint ?? "" };
}
