// The service worker, which lets a page start with no signal. It keeps the page's own files and nothing of the API's.
// The storefront installs its own once there is a ticket to show, and the console once a gate has a list.

interface WorkerEvent extends Event {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(answer: Promise<Response>): void;
}

/** The little of a worker's scope that is used here. Its full types cannot be loaded beside a window's. */
const worker = self as unknown as {
  addEventListener(type: "install" | "activate" | "fetch", listener: (event: WorkerEvent) => void): void;
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void> };
};

const PREFIX = `berth-${PAGE_NAME}-`;
const CACHE = PREFIX + PAGE_EDITION;
const FILES = [...PAGE_FILES, "/config.json"];
/** A signal that is barely there neither answers nor fails. */
const PATIENCE_MS = 3_000;

async function install(): Promise<void> {
  await (await caches.open(CACHE)).addAll(FILES);
  await worker.skipWaiting();
}

async function activate(): Promise<void> {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await worker.clients.claim();
}

async function answer(request: Request, path: string): Promise<Response> {
  const kept = await caches.match(path, { cacheName: CACHE, ignoreVary: true });
  if (!kept) return fetch(request);
  // An asset's name holds a hash of its content. Any other file may have changed.
  if (path.startsWith("/assets/")) return kept;

  const fresh = fetch(request).then((response) => (response.status < 500 ? response : kept));
  const late = new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MS, kept));
  return Promise.race([fresh.catch(() => kept), late]);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const path = FILES.find((file) => file === pathname || file === `${pathname}.html`);
  if (origin === location.origin && path) event.respondWith(answer(event.request, path));
});

export {};
