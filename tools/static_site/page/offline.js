// The service worker, which keeps one whole version of the site. A newer one is fetched beside it,
// and takes over once no tab shows the old, so that a page never mixes the files of two.

/** The site's builder fills this in, with a digest for each file. @type {{version: string, files: Record<string, string>}} */
const SITE = { version: "", files: {} };

/** The types of the page have no service workers. @type {any} */
const worker = self;
const PREFIX = `quartofour ${worker.registration.scope} `; // a host may have several copies
const CACHE = PREFIX + SITE.version;

/** Caches every file or none. While a host is being written to, some file does not match its digest. */
async function keepFiles() {
  // The host confirms each file that the browser has just fetched, and need not send it again.
  const requests = Object.entries(SITE.files).map(
    ([file, integrity]) => new Request(file, { cache: "no-cache", integrity }),
  );
  await (await caches.open(CACHE)).addAll(requests);
}

/** Any page on the same host may clear the caches. */
async function refill() {
  const kept = await (await caches.open(CACHE)).keys();
  if (kept.length < Object.keys(SITE.files).length) await keepFiles();
}

async function takeOver() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function respond(request) {
  const { origin, pathname } = new URL(request.url);
  const address = origin + pathname.replace(/index\.html$/, "");
  return (await caches.match(address, { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(keepFiles());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(takeOver());
worker.onfetch = (/** @type {any} */ event) => {
  event.respondWith(respond(event.request));
  if (event.request.mode === "navigate") event.waitUntil(refill().catch(console.warn));
};
