// When a buyer's browser calls the door. A whole crowd runs these rules at once, so they are the API's load at an
// opening. They read no clock and draw no random number, and tests/bench/crowd drives this very file.
//
// The door tells a buyer their turn before the opening, and the turn is a fixed share of the lottery. So the page asks
// once, early, and then stays silent until the turn, even if the opening moves. Times are the server's, in milliseconds.

/** A solution and a sell URL are each good for ten minutes. Neither is used in its last two. */
export const KEEP_MS = 8 * 60_000;
/** The challenge is fetched no sooner than this before its use, which leaves a minute of `KEEP_MS` for retries. */
const SOLVE_AHEAD_MS = 7 * 60_000;
/** The page's idea of the server's clock is a little out, and a knock that is early must be made again. */
const CLOCK_MARGIN_MS = 250;
/** Nobody asks for their turn this close to the opening, on either side. */
const QUIET_MS = 1_000;
/** Whoever comes later than this before the opening asks after it. */
const LAST_CALL_MS = 3_000;
const EARLY_WINDOW_MS = 15_000;
/** The longest that a late arrival waits to ask, and so the most by which they can miss an early turn. */
const LATE_WINDOW_MS = 20_000;
/** Buyers stream in for about this long after an opening. Later ones need little spreading. */
const RUSH_MS = 60_000;
const CALM_WINDOW_MS = 2_000;
/** With no lottery everyone's turn is the opening. Pressing Buy does not wait for this. */
const NO_LOTTERY_WINDOW_MS = 5_000;
/** The longest that the page holds a buyer back after a pause or another change. */
const LONGEST_REPLAY_MS = 300_000;
/** A change reaches a visible page within this: two seconds of caches, and three between its reads. */
const NEWS_MS = 5_000;
const FIRST_BACK_OFF_MS = 2_000;
const LONGEST_BACK_OFF_MS = 30_000;
/** Three calls are usual. With the back-off this many last two or three minutes, and then the buyer is asked. */
const MAX_CALLS = 12;

/** What the sale says about its door. */
export interface Terms {
  opensAt: number;
  closesAt?: number;
  spreadMs: number;
  challenged: boolean;
  paused: boolean;
}

/** All that one buyer's page knows of one sale's door. */
export interface Visit {
  terms: Terms;
  /** When the page first and last saw these terms. */
  since: number;
  seenAt: number;
  /** Whether it began with a change, which the whole crowd sees at once, and not with the buyer's own arrival. */
  changed: boolean;
  /** Random numbers from 0 to 1. They are drawn once, so that reloading gains nothing. */
  luck: { knock: number; solve: number };
  /** The buyer's turn, as a share of the lottery. */
  draw?: { share: number; learnedAt: number };
  /** The share of the lottery that had been let in when the terms changed. The rest follow from `since`, in order. */
  replayFrom: number;
  /** Set by the door's own word, or by backing off. */
  notBefore?: number;
  calls: number;
  failures: number;
  entered: boolean;
}

export interface Step {
  /** Fetch and solve the challenge, or call `expose-url`. */
  act: "solve" | "knock";
  at: number;
}

export type Outcome =
  | { kind: "solved" }
  | { kind: "entered" }
  | { kind: "told"; turn: number; opensAt: number }
  /** The door said so before the page had heard. Once it has, it calls no more until the pause ends. */
  | { kind: "paused" }
  | { kind: "failed"; retryAfterMs: number };

const NO_CALLS = { notBefore: undefined, calls: 0, failures: 0 };

export function arrive(terms: Terms, now: number, random: () => number): Visit {
  return {
    terms,
    since: now,
    seenAt: now,
    changed: false,
    luck: { knock: random(), solve: random() },
    replayFrom: 1,
    entered: false,
    ...NO_CALLS,
  };
}

/** Takes in the sale as the page has just read it. */
export function see(visit: Visit, terms: Terms, now: number): Visit {
  const old = visit.terms;
  const same =
    old.opensAt === terms.opensAt &&
    old.spreadMs === terms.spreadMs &&
    old.challenged === terms.challenged &&
    old.paused === terms.paused;
  // The page's clock may have been set back since the last look.
  if (same) return { ...visit, terms, since: Math.min(visit.since, now), seenAt: now };

  // A tab that was hidden hears of a change long after the crowd did, and need not queue as if it were new.
  const since = Math.min(now, visit.seenAt + NEWS_MS);
  // A turn that was told just as the spread changed may be a share of either spread.
  const doubtful = old.spreadMs !== terms.spreadMs && visit.seenAt < (visit.draw?.learnedAt ?? 0) + NEWS_MS;
  return {
    ...visit,
    ...NO_CALLS,
    terms,
    since,
    seenAt: now,
    changed: true,
    draw: doubtful ? undefined : visit.draw,
    replayFrom: shareLetIn(visit, since),
    entered: visit.entered && terms.opensAt <= now,
  };
}

/** Takes in how a step went. */
export function record(visit: Visit, outcome: Outcome, now: number, random: () => number): Visit {
  // The door's answer sets the page's clock, which may have been ahead.
  const since = Math.min(visit.since, now);
  const next = { ...visit, since, calls: visit.calls + 1, failures: 0 };
  switch (outcome.kind) {
    case "solved":
      return next;
    case "entered":
      return { ...next, entered: true };
    case "told": {
      const { spreadMs } = visit.terms;
      const draw = spreadMs > 0 ? { share: (outcome.turn - outcome.opensAt) / spreadMs, learnedAt: now } : undefined;
      return { ...next, draw, notBefore: Math.max(outcome.turn, now) + CLOCK_MARGIN_MS };
    }
    case "paused":
      return record(visit, { kind: "failed", retryAfterMs: NEWS_MS }, now, random);
    case "failed": {
      const ceiling = Math.min(FIRST_BACK_OFF_MS * 2 ** visit.failures, LONGEST_BACK_OFF_MS);
      const pause = outcome.retryAfterMs + ceiling * (0.25 + 0.75 * random());
      return { ...next, failures: visit.failures + 1, notBefore: now + pause };
    }
  }
}

/** For a buyer who asks to go on after the page gave up. */
export function tryAgain(visit: Visit): Visit {
  return { ...visit, ...NO_CALLS };
}

export function hasGivenUp(visit: Visit): boolean {
  return !visit.entered && visit.calls >= MAX_CALLS;
}

/** What to do next and when, or nothing until the terms change. `solvedUntil` is the end of a solution at hand. */
export function nextStep(visit: Visit, solvedUntil: number, now: number): Step | undefined {
  const { terms, notBefore = Number.NEGATIVE_INFINITY } = visit;
  if (visit.entered || terms.paused || hasGivenUp(visit)) return undefined;

  const at = Math.max(knockAt(visit), notBefore);
  const knocksAt = Math.max(at, now);
  // The door looks at the challenge only when it would let the buyer in.
  const needsSolution = terms.challenged && knocksAt >= terms.opensAt && solvedUntil <= knocksAt;
  if (!needsSolution) return { act: "knock", at };
  // After a failure `notBefore` is a back-off, which holds for either call. Otherwise it is the turn.
  return { act: "solve", at: visit.failures > 0 ? notBefore : solveAt(visit, at) };
}

/** When the buyer goes in, once the lottery has told. It is later than their turn only after a change. */
export function turnAt(visit: Visit): number | undefined {
  const { terms, draw } = visit;
  if (!draw || terms.spreadMs === 0) return undefined;
  const turn = terms.opensAt + draw.share * terms.spreadMs;
  return visit.changed ? Math.max(turn, visit.since + (draw.share - visit.replayFrom) * replayMs(visit)) : turn;
}

function knockAt(visit: Visit): number {
  const { terms, since, luck } = visit;
  const turn = turnAt(visit);
  if (turn !== undefined) return turn + CLOCK_MARGIN_MS;
  if (terms.spreadMs > 0) return visit.changed ? askAfterChangeAt(visit) : askOnArrivalAt(visit);

  const withCrowd = visit.changed || since < terms.opensAt + QUIET_MS;
  return withCrowd ? Math.max(since, terms.opensAt + QUIET_MS) + luck.knock * NO_LOTTERY_WINDOW_MS : since;
}

function askOnArrivalAt({ terms: { opensAt, spreadMs }, since, luck }: Visit): number {
  const lead = opensAt - since;
  // A tenth of the time left, because all of it would pile everyone's calls up against the opening.
  if (lead >= LAST_CALL_MS) return since + luck.knock * Math.min(lead / 10, EARLY_WINDOW_MS);
  if (since >= opensAt + spreadMs) return since;

  const window = since < opensAt + RUSH_MS ? LATE_WINDOW_MS : CALM_WINDOW_MS;
  return Math.max(since, opensAt + QUIET_MS) + luck.knock * Math.min(window, spreadMs);
}

function askAfterChangeAt(visit: Visit): number {
  const { opensAt } = visit.terms;
  const at = visit.since + visit.luck.knock * replayMs(visit);
  return at < opensAt - QUIET_MS || visit.since > opensAt + QUIET_MS ? at : at + 2 * QUIET_MS;
}

/** Somewhere from 40 to 90 % of the way to the knock: not as a change is seen, and with time left to solve it. */
function solveAt(visit: Visit, knock: number): number {
  const from = Math.max(visit.since, knock - SOLVE_AHEAD_MS);
  return from + (0.4 + 0.5 * visit.luck.solve) * (knock - from);
}

/** How long a whole crowd takes to go in after a change: the lottery's own time, but well before the sale closes. */
function replayMs({ terms, since }: Visit): number {
  const untilClose = (terms.closesAt ?? Number.POSITIVE_INFINITY) - since;
  return Math.max(Math.min(terms.spreadMs, LONGEST_REPLAY_MS, untilClose / 2), 1);
}

/** The share of the lottery whose time had come by `time`. It stands still during a pause. */
function shareLetIn(visit: Visit, time: number): number {
  const { terms, since, replayFrom } = visit;
  if (terms.paused) return replayFrom;
  const byTurn = (time - terms.opensAt) / Math.max(terms.spreadMs, 1);
  const byReplay = replayFrom + (time - since) / replayMs(visit);
  return Math.max(Math.min(byTurn, byReplay, 1), 0);
}
