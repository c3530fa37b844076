// The pure rules for when to call the door and when to renew a token. These tests need no browser.

import { expect, test } from "@playwright/test";
import type { Terms, Visit } from "../../../infra/site/web/client/timing";
import { arrive, KEEP_MS, nextStep, record, see, turnAt } from "../../../infra/site/web/client/timing";
import { renewAt, rushEndsAt } from "../../../infra/site/web/shared/session/renewal";
import { simulate } from "../../bench/crowd/model";
import { naiveRules } from "../../bench/crowd/naive-rules";
import { ADVISED_SPREAD_SECONDS, opening, paused } from "../../bench/crowd/scenario";
import { storefrontRules } from "../../bench/crowd/storefront-rules";

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const UNSOLVED = Number.NEGATIVE_INFINITY;
const LUCKS = Array.from({ length: 100 }, (_, index) => index / 100);
/** It opens at time 0. */
const LOTTERY: Terms = { opensAt: 0, spreadMs: 100 * SECOND, challenged: false, paused: false };

function dueAt(visit: Visit): number {
  return nextStep(visit, UNSOLVED, visit.seenAt)?.at ?? Number.NaN;
}

/** A buyer who came an hour early and has been told their turn. */
function told(turn: number, terms = LOTTERY, luck = 0.5): Visit {
  const visit = arrive(terms, -60 * MINUTE, () => luck);
  return record(visit, { kind: "told", turn, opensAt: terms.opensAt }, visit.since, () => luck);
}

/** A change as a visible page sees it, one read after the last. */
function watch(visit: Visit, changes: Partial<Terms>, now: number): Visit {
  return see(see(visit, visit.terms, now - 3 * SECOND), { ...visit.terms, ...changes }, now);
}

test.describe("the door", () => {
  test("whenever a buyer comes, the first call is soon, and never within a second of the opening", () => {
    for (const spreadMs of [0, LOTTERY.spreadMs]) {
      const calls = LUCKS.flatMap((when) => {
        const now = (when - 0.9) * 10 * SECOND;
        return LUCKS.map((luck) => dueAt(arrive({ ...LOTTERY, spreadMs }, now, () => luck)));
      });
      expect(Math.min(...calls.map(Math.abs))).toBeGreaterThanOrEqual(SECOND);
      expect(Math.max(...calls)).toBeLessThanOrEqual(21 * SECOND);
    }
  });

  test("once the lottery is over, a buyer calls at once", () => {
    expect(dueAt(arrive(LOTTERY, 101 * SECOND, () => 0.9))).toBe(101 * SECOND);
  });

  test("a clock that was ahead does not hold the first call back once it is set", () => {
    const ahead = arrive(LOTTERY, -10 * MINUTE, () => 0.5);
    expect(dueAt(see(ahead, LOTTERY, -20 * MINUTE))).toBeLessThan(-19 * MINUTE);
  });

  test("the challenge is solved at a random time, and is still good at the turn", () => {
    const turn = 50 * SECOND;
    const times = LUCKS.map((luck) => dueAt(told(turn, { ...LOTTERY, challenged: true }, luck)));
    expect(Math.max(...times) - Math.min(...times)).toBeGreaterThan(3 * MINUTE);
    expect(Math.min(...times) + KEEP_MS).toBeGreaterThan(turn + MINUTE);
    expect(Math.max(...times)).toBeLessThan(turn - 30 * SECOND);
  });

  test("a solution that a moved opening outlasts is made again", () => {
    const visit = watch(told(0, { ...LOTTERY, challenged: true }), { opensAt: 60 * MINUTE }, -MINUTE);
    expect(nextStep(visit, 5 * MINUTE, -MINUTE)?.act).toBe("solve");
  });

  test("the turn follows the opening and the spread without another call", () => {
    expect(turnAt(watch(told(30 * SECOND), { opensAt: MINUTE }, -MINUTE))).toBe(90 * SECOND);
    expect(turnAt(watch(told(30 * SECOND), { spreadMs: 200 * SECOND }, -MINUTE))).toBe(60 * SECOND);
  });

  test("a turn that was told just as the spread changed is asked for again", () => {
    const visit = told(30 * SECOND);
    expect(turnAt(see(visit, { ...LOTTERY, spreadMs: 200 * SECOND }, visit.since + SECOND))).toBeUndefined();
  });

  test("after a pause the lottery goes on where it stood", () => {
    const during = watch(told(80 * SECOND), { paused: true }, 50 * SECOND);
    expect(nextStep(during, UNSOLVED, 80 * SECOND)).toBeUndefined();
    expect(turnAt(watch(during, { paused: false }, 600 * SECOND))).toBeCloseTo(630 * SECOND);
  });

  test("a pause holds nobody back past the close, or for over five minutes", () => {
    const resumed = (terms: Terms) =>
      turnAt(watch(watch(told(terms.spreadMs, terms), { paused: true }, 0), { paused: false }, 120 * MINUTE));
    expect(resumed({ ...LOTTERY, closesAt: 121 * MINUTE })).toBeLessThan(121 * MINUTE);
    expect(resumed({ ...LOTTERY, spreadMs: 60 * MINUTE })).toBe(125 * MINUTE);
  });

  test("an opening that is moved into the past keeps the order of turns", () => {
    const turns = [10, 60].map((turn) => turnAt(watch(told(turn * SECOND), { opensAt: -60 * MINUTE }, -10 * MINUTE)));
    expect(turns).toEqual([-590 * SECOND, -540 * SECOND]);
  });

  test("a failed call waits for Retry-After and a random time", () => {
    const visit = arrive(LOTTERY, 200 * SECOND, () => 0);
    const failed = { kind: "failed", retryAfterMs: 7 * SECOND } as const;
    const retries = LUCKS.map((luck) => dueAt(record(visit, failed, 200 * SECOND, () => luck)));
    expect(Math.min(...retries)).toBeGreaterThan(207 * SECOND);
    expect(new Set(retries).size).toBe(LUCKS.length);
  });
});

test.describe("200,000 buyers against the template's throttles", () => {
  test.slow();
  const scenarios = {
    "with no challenge": opening(ADVISED_SPREAD_SECONDS, false),
    "with a challenge": opening(ADVISED_SPREAD_SECONDS, true),
    "with a pause": paused(opening(ADVISED_SPREAD_SECONDS, true), 30, 150),
  };
  for (const [name, scenario] of Object.entries(scenarios)) {
    test(`${name}, under 1 % are throttled and none stalls`, () => {
      const { throttled, stalled, late } = simulate(scenario, storefrontRules, 2);
      expect(throttled).toBeLessThan(1);
      expect(stalled).toBe(0);
      // Waiting long enough would avoid any throttle.
      if (scenario.changes.length === 0) expect(late).toBeLessThan(1);
    });
  }

  test("the control: when all call at the opening, most stall", () => {
    expect(simulate(opening(ADVISED_SPREAD_SECONDS, false), naiveRules, 2).stalled).toBeGreaterThan(50);
  });
});

test.describe("renewals of one-hour tokens", () => {
  const lease = (issuedAt: number, luck: number) => ({ issuedAt, expiresAt: issuedAt + 60 * MINUTE, luck });
  const rush = { opensAt: 0, lastTurnAt: 200 * SECOND, knownAt: -30 * MINUTE };

  test("tokens of one instant are renewed over a quarter of an hour, well before their end", () => {
    const times = LUCKS.map((luck) => renewAt(lease(0, luck)));
    expect(Math.max(...times) - Math.min(...times)).toBeGreaterThan(15 * MINUTE);
    expect(Math.max(...times)).toBeLessThan(55 * MINUTE);
  });

  test("none falls in an opening, nor does the one after it, and they do not bunch before it", () => {
    const times = LUCKS.flatMap((age) => LUCKS.map((luck) => renewAt(lease(-age * 60 * MINUTE, luck), rush)));
    const before = times.filter((time) => time < -2 * MINUTE);
    const following = before.map((time) => renewAt(lease(time, 0), rush));
    expect([...times, ...following].filter((time) => time >= -2 * MINUTE && time < rushEndsAt(rush))).toEqual([]);

    // With no opening a minute has a sixtieth of them.
    const minutes = times.map((time) => Math.floor(time / MINUTE));
    const counts = [...new Set(minutes)].map((minute) => minutes.filter((other) => other === minute).length);
    expect(Math.max(...counts)).toBeLessThan(times.length / 30);
  });

  test("an opening that is announced at the last moment brings none forward", () => {
    const due = lease(-45 * MINUTE, 0.5);
    expect(renewAt(due, { ...rush, knownAt: -3 * MINUTE })).toBe(renewAt(due));
  });
});
