// The page's reading of the server's clock, and rendering again as its moments pass.

import { computed, signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { request } from "./api/http";
import { retrying, sleep } from "./api/retry";
import { ServerClock } from "./api/server-clock";

const TICK_MS = 200;
const RETRY_WITHIN_MS = 5_000;
/** On a signal that is barely there, a kept ticket must not wait for the time. */
const FIRST_READ_MS = 3_000;
const CHECK_MS = 1_000;
const AGREES_WITHIN_MS = 1_500;

const tick = signal(Date.now());

export const clock = new ServerClock(advance);

export function serverNow(): number {
  return clock.now();
}

function advance(): void {
  tick.value = serverNow();
}

let settleAgreement = (_agrees: boolean) => {};
const agreement = new Promise<boolean>((resolve) => {
  settleAgreement = resolve;
});

/** Holds the device's clock against the `Date` of an answer that has just come. That header has whole seconds. */
export function checkClock(headers: Headers): void {
  const sentAt = Date.parse(headers.get("date") ?? "") + 500;
  settleAgreement(Math.abs(Date.now() - sentAt) <= AGREES_WITHIN_MS);
}

let asked = false;

/** The page does not wait for a second try. Until one succeeds, or the door answers, the device's clock serves. */
async function setClock(): Promise<void> {
  asked = true;
  const read = () => clock.timed(() => request<{ now: string }>("/v1/health"));
  await read().catch(() => {
    sleep(Math.random() * RETRY_WITHIN_MS)
      .then(() => retrying(read))
      .catch(() => undefined);
  });
}

/** No cache can tell the time, so a device whose clock is about right asks only once it has something to count down. */
export async function startClock(): Promise<void> {
  setInterval(advance, TICK_MS);
  document.addEventListener("visibilitychange", () => document.hidden || setClock());
  const setIfWrong = async () => {
    if (!(await Promise.race([agreement, sleep(CHECK_MS)]))) await setClock();
  };
  await Promise.race([setIfWrong(), sleep(FIRST_READ_MS)]);
}

/** Whole seconds until `time`, never below zero. Renders the caller again each time that changes. */
export function useSecondsUntil(time: string | number): number {
  useEffect(() => {
    if (!asked && !clock.isSet) setClock();
  }, []);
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
