// States and reasons that a local server does not reach by itself, and ones that are newer than the site.

import type { Page } from "@playwright/test";
import { en } from "../../../infra/site/web/shared/words/en";
import { zh } from "../../../infra/site/web/shared/words/zh";
import { drop, inSeconds, train } from "../support/sales";
import { button, fact, openConsole, signIn } from "../support/steps";
import { expect, test } from "../support/test";

test.afterEach(({ page }) => page.unrouteAll({ behavior: "ignoreErrors" }));

/** Changes the server's answers to these requests on their way to the page. */
async function amend<T>(page: Page, address: string, change: (answer: T) => object): Promise<void> {
  await page.route(address, async (route) => {
    const answer = await (await route.fetch()).json();
    await route.fulfill({ json: { ...answer, ...change(answer) } });
  });
}

test("each refund is told as what it is, to the buyer and to the operator", async ({ page, berth }) => {
  await berth.define("lamp", drop());
  const { id } = await berth.buy("lamp", "buyer");
  const refunds = [
    ["reversed", "disputed"],
    ["done", "disputed"],
    ["done", "refunded_at_provider"],
    ["due", "sale_cancelled"],
    ["new_state", "new_reason"],
  ].map(([state, reason], index) => ({
    id: `r${index}`,
    payment_id: "p",
    amount: 100,
    currency: "EUR",
    state,
    reason,
  }));
  await amend(page, `**/reservations/${id}`, () => ({ refunds }));

  await signIn(page, `/#/reservations/${id}`);
  const news = page.getByRole("status").getByRole("paragraph");
  await expect(news).toHaveText([
    en.goods.confirmed,
    "The dispute over €1.00 was decided for the seller, so it is not paid back.",
    "The payment was disputed with your bank. €1.00 has been paid back to you.",
    "The seller made a refund through the payment provider. €1.00 has been paid back to you.",
    "The sale was cancelled. A refund of €1.00 is on its way to you.",
    "A refund of €1.00: new_state.",
  ]);
  await button(page, "中文").click();
  await expect(news.nth(4)).toContainText(zh.refund.reasons.sale_cancelled);

  await openConsole(page, `/reservations/${id}`);
  await expect(page.getByRole("table", { name: "Refunds" })).toContainText(
    /Disputed.*Reversed.*Refunded at provider.*Sale cancelled.*New reason.*new_state/,
  );
});

test("a cancelled sale says so, leaves the front page, and cannot be paused", async ({ page, berth }) => {
  await berth.define("lamp", drop());
  const { id } = await berth.hold("lamp", "buyer");
  await berth.call("POST", `/v1/reservations/${id}/cancel`, undefined, "buyer");
  const cancelled = { state: "cancelled", closes_at: inSeconds(-1) };
  await amend(page, "**/v1/sales/lamp", () => cancelled);
  await amend<{ items: object[] }>(page, "**/v1/sales?*", ({ items }) => ({
    items: items.map((sale) => ({ ...sale, ...cancelled })),
  }));

  await signIn(page, "/#/sales/lamp");
  await expect(page.getByRole("status")).toHaveText("This sale was cancelled.");
  await expect(button(page, "Buy")).toBeDisabled();
  await page.goto(`/#/reservations/${id}`);
  await expect(page.getByRole("heading", { name: "Signal lamp", level: 2 })).toBeVisible();
  await expect(page.getByRole("status")).toHaveText("This sale was cancelled.");
  await page.goto("/#/");
  await expect(page.getByText(en.home.nothing)).toBeVisible();

  await openConsole(page, "/sales/lamp");
  await expect(page.locator(".heading .state")).toHaveText("Cancelled");
  await expect(button(page, "Pause lamp")).toBeHidden();
});

test("a sale in a state that is newer than the site shows it, and cannot be bought", async ({ page, berth }) => {
  await berth.define("lamp", drop());
  await amend(page, "**/v1/sales/lamp", () => ({ state: "new_state" }));
  await signIn(page, "/#/sales/lamp");
  await expect(page.getByRole("status")).toHaveText("new_state");
  await expect(button(page, "Buy")).toBeDisabled();
});

test("a blocked seat is neither held nor a passenger", async ({ page, berth }) => {
  await berth.define("night", train());
  const owners = [
    { from: 0, to: 2, state: "blocked" },
    { from: 2, to: 3, state: "new_state", reservation: "other" },
  ];
  await amend<{ items: object[] }>(page, "**/v1/admin/sales/night/seats*", ({ items: [first, ...rest] }) => ({
    items: [{ ...first, owners }, ...rest],
  }));

  await openConsole(page, "/sales/night");
  await expect(fact(page, "Blocked seat-legs")).toHaveText("2");
  await expect(fact(page, "Held seat-legs")).toHaveText("1");
  await expect(fact(page, "Free seat-legs")).toHaveText("93");
  await expect(fact(page, "Passengers")).toHaveText("1");
  const occupants = page.getByRole("list", { name: "Passengers in this seat" });
  await expect(occupants.getByRole("listitem")).toHaveText([/Blocked$/, /new_state\s*other$/]);
});
