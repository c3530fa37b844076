// When the page calls the door. timing.spec.ts has the rules themselves.

import type { Page } from "@playwright/test";
import { en } from "../../../infra/site/web/shared/words/en";
import type { Berth } from "../support/berth";
import { drop, inSeconds, sizes } from "../support/sales";
import { button, expectReservation, hurryUntil, refusal, signIn } from "../support/steps";
import { expect, test } from "../support/test";

const DOOR = "**/expose-url";

/** The last part of the address of each call that the page goes on to make to the door or for a challenge. */
function doorCalls(page: Page): string[] {
  const calls: string[] = [];
  page.on("request", (request) => calls.push(...(request.url().match(/(expose-url|challenge)$/g) ?? [])));
  return calls;
}

function turnTimer(page: Page) {
  return page.getByRole("timer").filter({ hasText: en.door.turnIn });
}

/** A buyer whose turn in the lamp's lottery, which has not opened, lies in its second half. */
async function unluckyBuyer(berth: Berth, spreadSeconds: number): Promise<string> {
  for (let tries = 0; tries < 50; tries++) {
    const name = `buyer-${tries}`;
    const told = await berth.call<{ opens_at: string; retry_at: string }>(
      "POST",
      "/v1/sales/lamp/expose-url",
      {},
      name,
    );
    if (Date.parse(told.retry_at) - Date.parse(told.opens_at) > spreadSeconds * 500) return name;
  }
  throw new Error("every turn is in the first half");
}

test("the turn is learned once, and outlasts a reload and a moved opening", async ({ page, berth }) => {
  await berth.define("lamp", drop({ opens_at: inSeconds(60), spread_seconds: 8, challenge: "altcha" }));
  const calls = doorCalls(page);
  await signIn(page, "/#/sales/lamp", await unluckyBuyer(berth, 8));
  await expect(turnTimer(page)).toBeVisible();
  await expect(page.getByRole("timer").filter({ hasText: en.sale.opensIn })).toBeVisible();
  await page.reload();
  await expect(turnTimer(page)).toBeVisible();

  await berth.operate("PATCH", "/sales/lamp", { opens_at: inSeconds(6) });
  await expect(page.getByRole("status")).toHaveText(en.door.ready);
  await page.reload();
  await button(page, "Buy").click();
  await expectReservation(page);
  expect(calls).toEqual(["expose-url", "challenge", "expose-url"]);
});

test("a paused sale's door is left alone, and the buyer goes in once it resumes", async ({ page, berth }) => {
  await berth.define("lamp", drop({ opens_at: inSeconds(60), spread_seconds: 4 }));
  const calls = doorCalls(page);
  await signIn(page, "/#/sales/lamp");
  await expect(turnTimer(page)).toBeVisible();
  await berth.operate("PATCH", "/sales/lamp", { paused: true, opens_at: inSeconds(-60) });
  await expect(page.getByRole("status")).toHaveText(en.refusals.paused);

  await berth.operate("PATCH", "/sales/lamp", { paused: false });
  await expect(page.getByRole("status")).toHaveText(en.door.ready);
  expect(calls).toEqual(["expose-url", "expose-url"]);
});

test("a throttled door is called a bounded number of times, and then on request", async ({ page, berth }) => {
  await berth.define("lamp", drop({ spread_seconds: 10 }));
  const calls = doorCalls(page);
  await page.route(DOOR, (route) => route.fulfill({ status: 429, json: { message: "Too Many Requests" } }));
  await page.clock.install();
  await signIn(page, "/#/sales/lamp");
  await expect(page.getByRole("status")).toHaveText(en.door.drawing);
  await hurryUntil(page, page.getByText(en.refusals.busy));
  expect(calls).toHaveLength(12);

  await page.unrouteAll();
  await button(page, "Try again").click();
  await expect(page.getByRole("status")).toHaveText(en.door.ready);
});

test("a solution that the door refuses is replaced", async ({ page, berth }) => {
  await berth.define("lamp", drop({ spread_seconds: 10, challenge: "altcha" }));
  const calls = doorCalls(page);
  await page.route(DOOR, (route) => route.fulfill(refusal(403, "challenge_failed")), { times: 1 });
  await signIn(page, "/#/sales/lamp");
  await expect(page.getByRole("status")).toHaveText(en.door.ready);
  expect(calls).toEqual(["challenge", "expose-url", "challenge", "expose-url"]);
});

test("a throttled first reading of the server's clock is made again", async ({ page, berth }) => {
  await page.clock.setSystemTime(Date.now() - 3_600_000);
  await berth.define("lamp", drop({ opens_at: inSeconds(600) }));
  await page.route("**/v1/health", (route) => route.fulfill({ status: 429, json: {} }), { times: 1 });
  await page.goto("/#/sales/lamp");
  await expect(page.getByRole("timer")).toHaveText(/Opens in 09:\d\d/);
});

test("a buyer is told when their turn falls after the close, or after the last unit", async ({ page, berth }) => {
  const lottery = { opens_at: inSeconds(30), spread_seconds: 3600, classes: sizes({ brass: 1 }) };
  await berth.define("lamp", drop({ ...lottery, closes_at: inSeconds(900) }));
  await signIn(page, "/#/sales/lamp", await unluckyBuyer(berth, 3600));
  await expect(page.getByRole("status")).toHaveText(en.door.tooLate);
  await expect(turnTimer(page)).toBeHidden();

  await berth.operate("PATCH", "/sales/lamp", { closes_at: inSeconds(7200) });
  await expect(page.getByRole("status")).toHaveText(en.door.waiting);
  await berth.operate("POST", "/sales/lamp/blocks", {});
  await expect(page.getByRole("status")).toHaveText(en.door.soldOut);
});

test("a challenge that takes long is explained", async ({ page, berth }) => {
  await berth.define("lamp", drop({ spread_seconds: 10, challenge: "altcha" }));
  const held: (() => Promise<void>)[] = [];
  await page.route("**/challenge", (route) => held.push(() => route.continue()), { times: 1 });
  await signIn(page, "/#/sales/lamp");
  await expect(page.getByRole("status")).toHaveText(en.door.checking);
  await expect.poll(() => held.length).toBe(1);
  await held[0]?.();
  await expect(page.getByRole("status")).toHaveText(en.door.ready);
});

test("a page that is offline across the opening shows one banner, and recovers by itself", async ({
  page,
  context,
  berth,
}) => {
  await berth.define("lamp", drop({ opens_at: inSeconds(600), spread_seconds: 2, challenge: "altcha" }));
  await signIn(page, "/#/sales/lamp");
  await expect(turnTimer(page)).toBeVisible();
  await berth.operate("PATCH", "/sales/lamp", { opens_at: inSeconds(12) });
  await expect(page.getByRole("timer").first()).not.toContainText(/(10:00|09:\d\d)/);

  await context.setOffline(true);
  await page.waitForTimeout(12_000);
  await expect(page.getByRole("alert")).toHaveText([`${en.site.offline}Try again`]);
  await context.setOffline(false);
  await expect(page.getByRole("status")).toHaveText(en.door.ready);
  await expect(page.getByRole("alert")).toBeHidden();
  await button(page, "Buy").click();
  await expectReservation(page);
});

test("an API that fails for a while is one banner too", async ({ page, berth }) => {
  await berth.define("lamp", drop());
  await page.clock.install();
  await page.goto("/#/sales/lamp");
  await expect(page.getByRole("radiogroup")).toContainText("5 left");
  let failures = 0;
  await page.route("**/v1/sales/**", (route) => {
    failures += 1;
    return route.fulfill(refusal(503, "busy"));
  });
  await expect.poll(() => page.clock.fastForward(10_000).then(() => failures), { intervals: [50] }).toBeGreaterThan(14);
  await expect(page.getByRole("alert")).toHaveText([`${en.site.struggling}Try again`]);

  await berth.hold("lamp", "other");
  await page.unrouteAll({ behavior: "ignoreErrors" });
  await expect(page.getByRole("radiogroup")).toContainText("4 left");
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a clock that is about right asks for the time only to count down", async ({ page, berth }) => {
  await berth.define("open", drop());
  await berth.define("soon", drop({ opens_at: inSeconds(600) }));
  const now = Date.now();
  await page.clock.setFixedTime(now);
  await page.route("**/config.json", (route) =>
    route.fulfill({ json: { auth: "dev" }, headers: { date: new Date(now).toUTCString() } }),
  );
  const asked: string[] = [];
  page.on("request", (request) => asked.push(new URL(request.url()).pathname));

  await page.goto("/#/sales/open");
  await expect(page.getByText("5 left")).toBeVisible();
  expect(asked).not.toContain("/v1/health");
  await page.goto("/#/sales/soon");
  await expect.poll(() => asked).toContain("/v1/health");
});
