// Code that is fetched on first use.

import { request } from "./api/http";
import { Problem } from "./api/problem";
import { recall, remember } from "./storage";

const RELOAD_AT_MOST_EVERY_MS = 60_000;

/**
 * Chromium never asks again for a module that it once failed to fetch. So if that fails while the server can be
 * reached, the page is loaded anew, which loses nothing: drafts and attempts are in the tab's storage.
 */
export async function fetchCode<T>(importing: () => Promise<T>): Promise<T> {
  try {
    return await importing();
  } catch {
    await request("/v1/health");
    if (Date.now() - (recall<number>("reloaded") ?? 0) > RELOAD_AT_MOST_EVERY_MS) {
      remember("reloaded", Date.now());
      // Without storage there would be no end to the reloading.
      if (recall("reloaded")) location.reload();
    }
    throw new Problem("offline");
  }
}
