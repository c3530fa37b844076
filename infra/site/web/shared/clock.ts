// The server's clock. Openings, turns and holds are all timed by it, and a buyer's own may be minutes out.

import { computed, signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { request } from "./api/http";
import { retrying, sleep } from "./api/retry";

const TICK_MS = 200;
const RETRY_WITHIN_MS = 5_000;

let offsetMs = 0;

export function serverNow(): number {
  return Date.now() + offsetMs;
}

const tick = signal(serverNow());

/** Sends a request whose answer tells the time, and sets the clock by it. */
export async function timed<T extends { now: string }>(send: () => Promise<T>): Promise<T> {
  const sent = Date.now();
  const answer = await send();
  // The server read its clock between the sending and now. Ours moves only as far as that demands,
  // so a slow answer cannot spoil what a quick one taught.
  const theirs = Date.parse(answer.now);
  offsetMs = Math.min(Math.max(offsetMs, theirs - Date.now()), theirs - sent);
  tick.value = serverNow();
  return answer;
}

export async function startClock(): Promise<void> {
  const read = () => timed(() => request<{ now: string }>("/v1/health"));
  // The page does not wait for a second try. Until one succeeds, or the door answers, the device's clock serves.
  const readLater = () => {
    sleep(Math.random() * RETRY_WITHIN_MS)
      .then(() => retrying(read))
      .catch(() => undefined);
  };
  const set = () => read().catch(readLater);
  setInterval(() => {
    tick.value = serverNow();
  }, TICK_MS);
  document.addEventListener("visibilitychange", () => document.hidden || set());
  await set();
}

/** Whole seconds until `time`, never below zero. Renders the caller again each time that changes. */
export function useSecondsUntil(time: string): number {
  return useMemo(() => computed(() => Math.max(0, Math.ceil((Date.parse(time) - tick.value) / 1000))), [time]).value;
}

/** Whether `time` has come, or will within `earlySeconds`. No time never comes. */
export function useReached(time: string | number | null | undefined, earlySeconds = 0): boolean {
  const at = time ? new Date(time).getTime() - earlySeconds * 1000 : Number.POSITIVE_INFINITY;
  return useMemo(() => computed(() => tick.value >= at), [at]).value;
}
