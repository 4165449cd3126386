// The service worker, which keeps the site for use offline. The build puts RELEASE and FILES above this.
// A release's files are in a folder of their own and never change, so only the opening page can be out of date.

/* global RELEASE, FILES */

/** How long a poor connection may take over the opening page, before the kept one is used. */
const PATIENCE_MS = 3000;

const { scope } = registration;
/** Other sites on the same host have caches too. */
const PREFIX = `downtime ${scope} `;

/** Those whose caches are here, oldest first. */
async function releases() {
  return (await caches.keys()).flatMap((name) => (name.startsWith(PREFIX) ? name.slice(PREFIX.length) : []));
}

async function install() {
  await (await caches.open(PREFIX + RELEASE)).addAll(FILES.map((file) => `${RELEASE}/${file}`));
}

/** This waits until every tab that was opened before it has closed, so none of them loses its files. */
async function forgetOlder() {
  for (const release of await releases()) if (release !== RELEASE) await caches.delete(PREFIX + release);
}

async function openingPage(request) {
  const fetched = fetch(request.url, { cache: "no-cache", redirect: "manual" });
  const tooLate = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const newest = await Promise.race([fetched.catch(() => {}), tooLate]);
  if (newest && newest.status < 400) return newest;
  for (const release of (await releases()).toReversed()) {
    const kept = await caches.match(`${release}/index.html`);
    // A new response has no address of its own, so the page's links start from the one that was asked for.
    if (kept) return new Response(kept.body, kept);
  }
  return fetched;
}

/** What was not kept at first, which is the press, is kept once it has been used. */
async function file(event, release) {
  const kept = await caches.match(event.request);
  if (kept) return kept;
  const response = await fetch(event.request);
  if (response.ok) {
    const copy = response.clone();
    event.waitUntil(caches.open(PREFIX + release).then((cache) => cache.put(event.request, copy)));
  }
  return response;
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(forgetOlder().then(() => clients.claim())));
addEventListener("fetch", (event) => {
  const path = new URL(event.request.url).pathname.slice(new URL(scope).pathname.length);
  const release = /^([0-9a-f]{12})\//.exec(path)?.[1];
  if (path === "" || path === "index.html") event.respondWith(openingPage(event.request));
  else if (release) event.respondWith(file(event, release));
});
