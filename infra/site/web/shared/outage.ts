// The reads that keep failing, gathered so that a page can tell of them once and not once for each.

import { signal } from "@preact/signals";
import { Problem } from "./api/problem";

/** Each problem, by the function that makes its read try again at once. */
export const outages = signal(new Map<() => void, Problem>());

let watched = false;

/** The page promises to show `outages`. Its reads then go on trying, and say nothing themselves. */
export function watchOutages(): void {
  watched = true;
  const device = () => noteOutage(device, navigator.onLine ? undefined : new Problem("offline"));
  device();
  addEventListener("offline", device);
  addEventListener("online", tryAllAgain);
}

export function isWatched(): boolean {
  return watched;
}

export function noteOutage(again: () => void, problem: Problem | undefined): void {
  if (!problem && !outages.peek().has(again)) return;
  const next = new Map(outages.peek());
  if (problem) next.set(again, problem);
  else next.delete(again);
  outages.value = next;
}

export function tryAllAgain(): void {
  for (const again of outages.peek().keys()) again();
}
