// Shows pushed notices, opens what they are about, and keeps one build's files. The page itself always comes
// from the server and names its build, so a stale one is never served.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** @typedef {{ title: string, body: string, path: string, count: number }} Message */

/** A file whose address holds its build, and so never changes. */
const ASSET = /^\/assets\/([0-9a-f]+)\//;

worker.addEventListener('install', (event) => event.waitUntil(Promise.all([worker.skipWaiting(), stayOutOfTheWay(event)])));

worker.addEventListener('fetch', (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const build = origin === location.origin && event.request.method === 'GET' && ASSET.exec(pathname)?.[1];
  if (build) event.respondWith(asset(event, build));
});

worker.addEventListener('push', (event) => event.waitUntil(show(event.data?.json())));

worker.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(openAt(event.notification.tag));
});

/** Where a browser can be told so, no other request waits for this worker to start. @param {ExtendableEvent} event */
async function stayOutOfTheWay(event) {
  const { addRoutes } = /** @type {{ addRoutes?: (rule: object) => Promise<void> }} */ (event);
  await addRoutes?.call(event, { condition: { not: { urlPattern: '/assets/*' } }, source: 'network' }).catch(() => {});
}

/** @param {FetchEvent} event @param {string} build */
async function asset(event, build) {
  const kept = await caches.match(event.request, { cacheName: build, ignoreSearch: true, ignoreVary: true }).catch(() => undefined);
  if (kept) return kept;
  const response = await fetch(event.request);
  // A proxy may answer with its sign-in page, which is not marked so.
  if (response.ok && response.headers.get('Cache-Control')?.includes('immutable')) {
    event.waitUntil(keep(build, event.request, response.clone()).catch(() => {}));
  }
  return response;
}

/** @param {string} build @param {Request} request @param {Response} response */
async function keep(build, request, response) {
  await (await caches.open(build)).put(request, response);
  for (const other of await caches.keys()) if (other !== build) await caches.delete(other);
}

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
