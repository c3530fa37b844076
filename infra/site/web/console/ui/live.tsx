// Figures that are read over and over, and that say so when they no longer are.

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { serverNow, useReached } from "../../shared/clock";
import type { Loaded } from "../../shared/load";
import { outages } from "../../shared/outage";
import { Await } from "../../shared/ui/notice";
import { timeOfDay } from "../text";

/** A request that hangs fails only after half a minute, so an answer that is this late counts as none. */
const GRACE_MS = 5_000;
const RESUME_MS = 10_000;

const staleParts = signal(0);

interface Props<T> {
  load: Loaded<T>;
  /** How often it is read. */
  everyMs: number;
  children(data: T): ComponentChildren;
}

export function Live<T>({ load, everyMs, children }: Props<T>) {
  const { data, problem, resting, reload } = load;
  const readAt = useMemo(() => (data === undefined ? undefined : serverNow()), [data]);
  const isOverdue = useReached(readAt && readAt + 2 * everyMs + GRACE_MS);
  const isRefused = problem !== undefined && !problem.passing;
  const isStale = !isRefused && data !== undefined && (isOverdue || problem !== undefined);

  useEffect(() => {
    if (!isStale) return undefined;
    staleParts.value += 1;
    return () => {
      staleParts.value -= 1;
    };
  }, [isStale]);

  // A console may hang on a wall, with nobody to press "Try again".
  useEffect(() => {
    if (!isStale || !resting) return undefined;
    const timer = setTimeout(reload, RESUME_MS);
    return () => clearTimeout(timer);
  }, [isStale, resting, reload]);

  return (
    <div class={isStale ? "stack stale" : "stack"}>
      {isStale && readAt && <p class="stale-mark">Stale: as of {timeOfDay(readAt)}</p>}
      <Await load={load}>{children}</Await>
    </div>
  );
}

/** One for the whole page, however many of its parts are stale. */
export function StaleBanner() {
  if (staleParts.value === 0 && outages.value.size === 0) return null;
  return (
    <p class="notice warn" role="alert">
      The server is not answering, so what is marked as stale may have changed. The console keeps trying.
    </p>
  );
}
