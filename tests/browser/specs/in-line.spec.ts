// Waiting for a checkout while the payment provider is at its limit.

import type { Page } from "@playwright/test";
import { en } from "../../../infra/site/web/shared/words/en";
import { drop, inSeconds } from "../support/sales";
import { button, hurryUntil, refusal, signIn } from "../support/steps";
import { expect, test } from "../support/test";

const CHECKOUT = "**/v1/reservations/*/checkout";
const IN_LINE = /You are in line to pay/;

interface Line {
  until: string;
  retryAfterSeconds: number;
  /** When the page asked, by its own clock. */
  asked: number[];
}

/** Answers every request for a checkout as the API does for a buyer who is in line. */
async function holdInLine(page: Page, until: string, retryAfterSeconds = 5): Promise<Line> {
  const line: Line = { until, retryAfterSeconds, asked: [] };
  await page.route(CHECKOUT, async (route) => {
    line.asked.push(await page.evaluate(() => Date.now()));
    const busy = refusal(503, "busy", { "retry-after": String(line.retryAfterSeconds) });
    await route.fulfill({ ...busy, json: { ...busy.json, in_line: true, expires_at: line.until } });
  });
  return line;
}

/** Lets a minute pass on the page, and whatever that sets off reach the network. */
async function idle(page: Page): Promise<void> {
  await page.clock.runFor(60_000);
  await page.evaluate(() => fetch("/v1/health").then(({ status }) => status));
}

test.beforeEach(async ({ page, berth }) => {
  await berth.define("lamp", drop({ hold_seconds: 300 }));
  const { id } = await berth.hold("lamp", "buyer");
  await page.clock.install();
  await signIn(page, `/#/reservations/${id}`);
});

test("a buyer in line is told until when, keeps the place over a reload, and reaches the checkout", async ({
  page,
}) => {
  const line = await holdInLine(page, inSeconds(900), 20);
  await button(page, /^Pay /).click();
  const clock = new Date(line.until).toLocaleTimeString("en-GB", { timeZone: "Europe/London", timeStyle: "short" });
  await expect(page.getByRole("status")).toContainText(new RegExp(`${IN_LINE.source}.*kept until .*${clock}`));
  await expect(page.getByRole("timer")).toContainText(/(15:00|14:\d\d)$/);
  await button(page, /^Pay /).click();

  line.until = inSeconds(1500);
  await hurryUntil(page, page.getByRole("timer").filter({ hasText: /2\d:\d\d$/ }));
  const [first = 0, second = 0] = line.asked;
  expect(second - first).toBeGreaterThanOrEqual(20_000);

  await page.reload();
  await button(page, "中文").click();
  await expect(page.getByRole("status")).toContainText("您正在排队等待支付，预订将保留至");

  await page.unrouteAll({ behavior: "ignoreErrors" });
  await page.clock.fastForward(120_000);
  await page.waitForURL("**/dev/checkout/**");
  await page.getByRole("link", { name: "返回" }).click();
  await expect(button(page, /^支付 /)).toHaveAttribute("aria-busy", "false");
});

test("a buyer in line can cancel, which ends the asking", async ({ page, berth }) => {
  const line = await holdInLine(page, inSeconds(900));
  await button(page, /^Pay /).click();
  await expect(page.getByRole("status")).toContainText(IN_LINE);
  await button(page, "Cancel reservation").click();
  await button(page.getByRole("dialog"), "Cancel reservation").click();
  await expect(page.getByRole("status")).toHaveText(en.reservation.cancelled);

  const asks = line.asked.length;
  await idle(page);
  expect(line.asked).toHaveLength(asks);
  expect(await berth.reservations("buyer")).toMatchObject([{ state: "cancelled" }]);
});

test("the asking goes on past the first end of the hold, and stops at the last", async ({ page }) => {
  const line = await holdInLine(page, inSeconds(600));
  await button(page, /^Pay /).click();
  await expect(page.getByRole("status")).toContainText(IN_LINE);
  await hurryUntil(page, page.getByText(en.reservation.lapsing));
  expect(line.asked.at(-1)).toBeGreaterThan(Date.parse(line.until) - 300_000);

  await idle(page);
  const asks = line.asked.length;
  await idle(page);
  expect(line.asked).toHaveLength(asks);
});

test("the gateway's throttle does not cost the place in line, and a refusal ends it", async ({ page }) => {
  const line = await holdInLine(page, inSeconds(3600));
  await button(page, /^Pay /).click();
  await expect(page.getByRole("status")).toContainText(IN_LINE);
  await page.route(CHECKOUT, (route) => route.fulfill({ status: 429, json: {} }), { times: 10 });
  line.until = inSeconds(3 * 3600);
  await hurryUntil(page, page.getByRole("timer").filter({ hasText: /2:\d\d:\d\d$/ }));

  await page.route(CHECKOUT, (route) => route.fulfill(refusal(409, "wrong_state")));
  await hurryUntil(page, page.getByText(en.refusals.wrong_state));
  await expect(page.getByRole("status")).not.toContainText(IN_LINE);
});
