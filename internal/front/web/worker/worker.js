// @ts-check
// The service worker only shows pushes. It caches nothing, so no picture outlasts a session on the device.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (event) => {
  const { title, path, ...options } = event.data?.json();
  event.waitUntil(worker.registration.showNotification(title, { ...options, data: path }));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(worker.clients.openWindow(event.notification.data));
});
