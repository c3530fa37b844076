// The buy button against impatience and a bad network. The drop has no limit, so only the key stops a second win.

import type { Page } from "@playwright/test";
import { en } from "../../../infra/site/web/shared/words/en";
import { drop } from "../support/sales";
import { button, expectReservation, hurryUntil, refusal, SELL, signIn } from "../support/steps";
import { expect, test } from "../support/test";

test.beforeEach(({ berth }) => berth.define("lamp", drop({ limit_per_buyer: 0 })));

/** The key of every sell request that the page goes on to send. */
function keysSent(page: Page): (string | undefined)[] {
  const keys: (string | undefined)[] = [];
  page.on("request", (request) => request.url().includes("/sell/") && keys.push(request.headers()["idempotency-key"]));
  return keys;
}

/** The next sell request reaches the server and wins, but its answer never comes. */
async function loseNextAnswer(page: Page): Promise<void> {
  await page.route(SELL, (route) => route.fetch(), { times: 1 });
}

test("a double click and a reload win once", async ({ page, berth }) => {
  const keys = keysSent(page);
  await signIn(page, "/#/sales/lamp");
  await loseNextAnswer(page);
  await button(page, "Buy").dblclick();
  await expect.poll(() => berth.reservations("buyer")).toHaveLength(1);
  expect(keys).toEqual([expect.any(String)]);

  await page.reload();
  await expectReservation(page);
  expect(keys).toEqual([keys[0], keys[0]]);
  expect(await berth.reservations("buyer")).toHaveLength(1);

  // Buying again on purpose is another attempt.
  await page.goBack();
  await button(page, "Buy another").click();
  await expectReservation(page);
  expect(await berth.reservations("buyer")).toHaveLength(2);
});

test("a win whose answer was lost is found even though the sale has closed", async ({ page, berth }) => {
  await signIn(page, "/#/sales/lamp");
  await loseNextAnswer(page);
  await button(page, "Buy").click();
  await expect.poll(() => berth.reservations("buyer")).toHaveLength(1);
  await berth.operate("PATCH", "/sales/lamp", { closes_at: new Date().toISOString() });
  await expect.poll(() => berth.call("GET", "/v1/sales/lamp")).toMatchObject({ state: "closed" });
  await page.reload();
  await expectReservation(page);
});

test("on busy it waits as long as it is told, and repeats the same key", async ({ page, berth }) => {
  const keys = keysSent(page);
  const times: number[] = [];
  await page.route(SELL, (route) =>
    times.push(Date.now()) === 1 ? route.fulfill(refusal(503, "busy", { "retry-after": "2" })) : route.continue(),
  );
  await signIn(page, "/#/sales/lamp");
  await button(page, "Buy").click();
  await expect(page.getByRole("status")).toHaveText(en.buy.retrying);
  await expectReservation(page);
  expect(keys).toEqual([keys[0], keys[0]]);
  expect(Math.max(...times) - Math.min(...times)).toBeGreaterThanOrEqual(2000);
  expect(await berth.reservations("buyer")).toHaveLength(1);
});

test("with no answer at all it stops, locks the order, and can be tried again safely", async ({ page, berth }) => {
  const keys = keysSent(page);
  await page.clock.install();
  await page.route(SELL, (route) => route.fetch().then(() => route.abort()));
  await signIn(page, "/#/sales/lamp");
  await button(page, "Buy").click();
  await expect(page.getByRole("status")).toHaveText(en.buy.reconnecting);
  await hurryUntil(page, page.getByText(en.buy.unsure));
  expect(keys).toHaveLength(6);
  await expect(page.getByLabel("Quantity")).toBeDisabled();

  await page.unrouteAll({ behavior: "ignoreErrors" });
  await button(page.locator("form"), "Try again").last().click();
  await expectReservation(page);
  expect(new Set(keys).size).toBe(1);
  expect(await berth.reservations("buyer")).toHaveLength(1);
});

test("a sell URL that is no longer good is replaced without the buyer's help", async ({ page }) => {
  await signIn(page, "/#/sales/lamp");
  await page.route(SELL, (route) => route.fulfill(refusal(403, "bad_url")), { times: 1 });
  await button(page, "Buy").click();
  await expectReservation(page);
});

test("the server's own refusals are told plainly", async ({ page, berth }) => {
  await berth.define("one", drop({ rate_limit: { requests: 2, seconds: 3600 } }));
  await berth.buy("one", "buyer");
  await signIn(page, "/#/sales/one");
  await button(page, "Buy").click();
  await expect(page.getByRole("alert")).toHaveText(en.refusals.limit_reached);
  // A window that happens to turn over between two clicks only takes a click or two more.
  await expect(async () => {
    await button(page, "Buy").click();
    await expect(page.getByRole("alert")).toContainText(en.refusals.rate_limited, { timeout: 2000 });
  }).toPass();
});

test("a refusal that is newer than the site still gets a sentence, and its cause", async ({ page }) => {
  await signIn(page, "/#/sales/lamp");
  await page.route(SELL, (route) => route.fulfill(refusal(409, "from_the_future")));
  await button(page, "Buy").click();
  await expect(page.getByRole("alert")).toHaveText(`${en.refusals.unexpected}about from_the_future`);
});

test.describe("on a small phone", () => {
  test.use({ viewport: { width: 320, height: 568 }, hasTouch: true });

  test("taps that were meant for Buy press nothing on the next page", async ({ page, berth }) => {
    await page.clock.install();
    await signIn(page, "/#/sales/lamp");
    const checkouts: string[] = [];
    page.on("request", (request) => request.url().endsWith("/checkout") && checkouts.push(request.url()));
    await expect(button(page, "Buy")).toBeEnabled();
    // The page's time moves only as the test says, so the taps are in quick succession however slow the machine is.
    await page.clock.pauseAt(Date.now() + 60_000);
    await button(page, "Buy").tap();
    const payShows = () => page.clock.runFor(17).then(() => button(page, /^Pay /).isVisible());
    await expect.poll(payShows, { intervals: [250] }).toBe(true);

    for (const name of [/^Pay /, "Cancel reservation"]) await button(page, name).tap({ force: true });
    await page.clock.resume();
    await expect(page.getByRole("dialog")).toBeHidden();
    await button(page, "Cancel reservation").tap();
    await expect(page.getByRole("dialog")).toBeVisible();
    expect(checkouts).toEqual([]);
    expect(await berth.reservations("buyer")).toMatchObject([{ state: "held" }]);
  });
});
