import { asProblem, type Problem } from "./problem";

export const MAX_TRIES = 6;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 8_000;

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** At least what the server asked for, plus a growing random part, so that a crowd does not return in step. */
export function backOffMs(problem: Problem, failures: number, random = Math.random): number {
  const ceiling = Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS);
  return (problem.more.retryAfterSeconds ?? 0) * 1000 + (ceiling * (1 + random())) / 2;
}

/** Repeats `work`, which must be safe to repeat, while it meets passing trouble and the wait is short. */
export async function retrying<T>(work: () => Promise<T>, onRetry?: (problem: Problem) => void): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      const problem = asProblem(error);
      const longWait = (problem.more.retryAfterSeconds ?? 0) * 1000 > LONGEST_PAUSE_MS;
      if (!problem.passing || longWait || tries === MAX_TRIES) throw problem;
      onRetry?.(problem);
      await sleep(backOffMs(problem, tries));
    }
  }
}
