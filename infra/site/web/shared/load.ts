// Reading from the API in a component: once or over and over, never from a hidden tab, and never out of order.

import { useEffect, useRef, useState } from "preact/hooks";
import { asProblem, type Problem } from "./api/problem";
import { backOffMs, sleep } from "./api/retry";
import type { Page } from "./api/types";
import { isWatched, noteOutage } from "./outage";

/** After this many failures in a row the reader is asked before anything more is sent. */
const MAX_FAILURES = 5;
/** The same on a page that tells of outages as they last: about ten minutes. */
const MAX_WATCHED_FAILURES = 100;

interface Reading<T> {
  data?: T;
  problem?: Problem;
  /** Nothing more will be read unless `reload` is called. */
  resting?: boolean;
}

export interface Loaded<T> extends Reading<T> {
  reload(): void;
  /** Takes newer data from a write's answer, and drops any read that began before it. */
  replace(data: T): void;
}

interface Schedule<T> {
  /** Milliseconds until the next read, or undefined to rest. `reads` counts from the last reload. */
  every?: (data: T, reads: number) => number | undefined;
  /** What is known already of the first key, as from a write's answer. The first read then waits for `every`. */
  known?: T;
}

/** `key` names what `read` reads: when it changes, the old data goes. */
export function useLoad<T>(key: string, read: () => Promise<T>, { every, known }: Schedule<T> = {}): Loaded<T> {
  const [reading, setReading] = useState<Reading<T> & { key: string }>({ key, data: known });
  const [start, setStart] = useState<{ key?: string; data?: T }>({ key, data: known });
  const latest = useRef({ read, every });
  latest.current = { read, every };
  const stop = useRef(() => {});

  useEffect(() => {
    let stopped = false;
    const again = () => setStart({ key });
    stop.current = () => {
      stopped = true;
      noteOutage(again, undefined);
    };
    const run = async () => {
      let [reads, failures] = [0, 0];
      let pause = start.key === key && start.data ? latest.current.every?.(start.data, 0) : 0;
      while (pause !== undefined) {
        if (pause > 0) await sleep(pause).then(visible);
        if (stopped) return;
        const outcome: Reading<T> = await latest.current.read().then(
          (data) => ({ data, problem: undefined }),
          (error) => ({ problem: asProblem(error) }),
        );
        if (stopped) return;
        if (outcome.problem) {
          failures += 1;
          const most = isWatched() ? MAX_WATCHED_FAILURES : MAX_FAILURES;
          pause = outcome.problem.passing && failures < most ? backOffMs(outcome.problem, failures) : undefined;
        } else {
          [reads, failures] = [reads + 1, 0];
          pause = latest.current.every?.(outcome.data as T, reads);
        }
        // One failure alone is not yet worth the reader's attention.
        noteOutage(again, outcome.problem?.passing && failures > 1 ? outcome.problem : undefined);
        const resting = pause === undefined;
        setReading((old) => ({ ...(old.key === key && old), ...outcome, resting, key }));
      }
    };
    run();
    return stop.current;
  }, [key, start]);

  const restart = (data?: T) => {
    stop.current();
    setReading((old) => ({ key, data: data ?? (old.key === key ? old.data : undefined) }));
    setStart({ key, data });
  };
  return { ...(reading.key === key && reading), reload: () => restart(), replace: restart };
}

async function visible(): Promise<void> {
  if (document.hidden) await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
}

/** A list read `step` items further each time that `more` is called. */
export function useGrowing<T>(
  key: string,
  step: number,
  read: (most: number) => Promise<Page<T>>,
  schedule?: Schedule<Page<T>>,
) {
  const [most, setMost] = useState(step);
  const loaded = useLoad(key, () => read(most), schedule);
  const more = () => {
    setMost(most + step);
    loaded.reload();
  };
  return { ...loaded, hasMore: Boolean(loaded.data?.next), more };
}
