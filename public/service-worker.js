// Shows pushed notices, and opens what they are about. It caches nothing, and sees no request.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** @typedef {{ title: string, body: string, path: string, count: number }} Message */

worker.addEventListener('install', () => worker.skipWaiting());

worker.addEventListener('push', (event) => event.waitUntil(show(event.data?.json())));

worker.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(openAt(event.notification.tag));
});

/** @param {Message} message */
async function show({ title, body, path, count }) {
  // The tag has a later notice about the same thing replace this one, and renotify has that buzz too.
  const options = { body, tag: path, renotify: true, icon: '/assets/current/icon-192.png' };
  await worker.registration.showNotification(title, options);
  await worker.navigator.setAppBadge?.(count).catch(() => {});
}

/** @param {string} path */
async function openAt(path) {
  const pages = await worker.clients.matchAll({ type: 'window', includeUncontrolled: true });
  // The most recently focused comes first. Its URL is the one that it was opened at.
  const page = pages.find(({ url }) => /^\/($|t\/|chat\/|channel\/)/.test(new URL(url).pathname));
  if (!page) return void (await worker.clients.openWindow(path));
  page.postMessage({ open: path });
  await page.focus();
}
