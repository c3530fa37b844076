// The page's reading of the server's clock, and rendering again as its moments pass.

import { computed, signal } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { request } from "./api/http";
import { retrying, sleep } from "./api/retry";
import { ServerClock } from "./api/server-clock";
import { recall, remember } from "./tab";

const TICK_MS = 200;
const RETRY_WITHIN_MS = 5_000;
/** On a signal that is barely there, a kept ticket must not wait for the time. */
const FIRST_READ_MS = 3_000;

/** Long enough to pay, and too short for a device's clock to drift. */
const KEPT_MS = 30 * 60_000;

const tick = signal(Date.now());

export const clock = new ServerClock(advance);

export function serverNow(): number {
  return clock.now();
}

function advance(): void {
  tick.value = serverNow();
}

/** For a page that leaves and will be back, and then need not ask for the time again. */
export function keepClock(): void {
  remember("clock", { offsetMs: clock.offsetMs, keptAt: Date.now() });
}

/** It serves once, so that a reload always asks. */
function resumeClock(): boolean {
  const kept = recall<{ offsetMs: number; keptAt: number }>("clock");
  remember("clock", undefined);
  if (!kept || Date.now() < kept.keptAt || Date.now() > kept.keptAt + KEPT_MS) return false;
  clock.offsetMs = kept.offsetMs;
  advance();
  return true;
}

export async function startClock(): Promise<void> {
  const read = () => clock.timed(() => request<{ now: string }>("/v1/health"));
  // The page does not wait for a second try. Until one succeeds, or the door answers, the device's clock serves.
  const readLater = () => {
    sleep(Math.random() * RETRY_WITHIN_MS)
      .then(() => retrying(read))
      .catch(() => undefined);
  };
  const set = () => read().catch(readLater);
  setInterval(advance, TICK_MS);
  document.addEventListener("visibilitychange", () => document.hidden || set());
  if (!resumeClock()) await Promise.race([set(), sleep(FIRST_READ_MS)]);
}

/** Whole seconds until `time`, never below zero. Renders the caller again each time that changes. */
export function useSecondsUntil(time: string | number): number {
  const at = new Date(time).getTime();
  return useMemo(() => computed(() => Math.max(0, Math.ceil((at - tick.value) / 1000))), [at]).value;
}

/** Whether `time` has come, or will within `earlySeconds`. No time never comes. */
export function useReached(time: string | number | null | undefined, earlySeconds = 0): boolean {
  const at = time ? new Date(time).getTime() - earlySeconds * 1000 : Number.POSITIVE_INFINITY;
  return useMemo(() => computed(() => tick.value >= at), [at]).value;
}

/** The time, for a caller that only compares it with `moments`. Renders the caller again as each of them passes. */
export function useNow(moments: (string | number | null | undefined)[]): number {
  const key = JSON.stringify(moments.map((moment) => new Date(moment ?? Number.NaN).getTime()).filter(Number.isFinite));
  useMemo(() => {
    const times: number[] = JSON.parse(key);
    return computed(() => times.filter((time) => tick.value >= time).length);
  }, [key]).value;
  return tick.peek();
}
