// The buyer's refund dialog promises no more than is then paid.

import type { Page } from "@playwright/test";
import { en } from "../../../infra/site/web/shared/words/en";
import { check, SCREENS } from "../support/accessibility";
import type { Berth } from "../support/berth";
import { run } from "../support/sales";
import { button, fact, signIn } from "../support/steps";
import { expect, test } from "../support/test";

const TERMS = { refund_fee_percent: 10, exchange_fee: 300 };

test.use(SCREENS.phone);
test.beforeEach(({ berth }) =>
  berth.define("morning", run("Morning", ["Basel", "08:00"], ["Bern", "09:00"], 2000, TERMS)),
);

async function openDialog(page: Page, id: string): Promise<void> {
  await signIn(page, `/#/reservations/${id}`);
  await button(page, "Refund…").click();
}

/** Confirms, and returns what the API then owes at the buyer's request. */
async function confirm(page: Page, berth: Berth, promise: string): Promise<number> {
  await button(page, `Refund ${promise}`).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  const refunds = (await berth.reservations("buyer")).flatMap((each) => each.refunds);
  return refunds.filter(({ reason }) => reason === "requested_by_buyer").reduce((sum, { amount }) => sum + amount, 0);
}

test("what staff have refunded is taken off, and a second payment's refund is not", async ({ page, berth }) => {
  const { id, amount, currency } = await berth.buy("morning", "buyer");
  await berth.operate("POST", `/reservations/${id}/payments`, { payment_id: "twice", amount, currency });
  await berth.operate("POST", `/reservations/${id}/refund`, { amount: 500 });
  await openDialog(page, id);
  await expect(fact(page, en.refund.backAlready)).toHaveText("€3.00");
  await check(page, en.refund.backAlready);
  expect(await confirm(page, berth, "€15.00")).toBe(1500);
});

test("a refund by staff while the dialog is open is told before anything is given up", async ({ page, berth }) => {
  const { id } = await berth.buy("morning", "buyer");
  await openDialog(page, id);
  await expect(fact(page, en.refund.back)).toHaveText("€18.00");
  await berth.operate("POST", `/reservations/${id}/refund`, { amount: 1200 });
  await button(page, "Refund €18.00").click();
  await expect(page.getByRole("alert")).toContainText(en.refusals.refund_changed);
  expect(await confirm(page, berth, "€8.00")).toBe(800);
});

for (const [fare, goodwill, promise, paid] of [
  [700, 0, "€6.30", 630],
  [5000, 0, "€45.00", 4500],
  [5000, 2000, "€33.00 or more", 3300],
  // The exchange also kept €1.00 of the surplus, which the buyer's reservation does not tell.
  [700, 600, "€4.00 or more", 500],
] as const) {
  test(`after an exchange for ${fare} and a refund of ${goodwill}, it promises ${promise}`, async ({ page, berth }) => {
    await berth.define("noon", run("Noon", ["Basel", "12:00"], ["Bern", "13:00"], fare));
    const old = await berth.buy("morning", "buyer");
    const sale = { replaces: old.id, payment: fare > 2000 ? { payment_id: "till" } : undefined };
    const { id } = await berth.operate<{ id: string }>("POST", "/sales/noon/sell", sale);
    if (goodwill) await berth.operate("POST", `/reservations/${id}/refund`, { amount: goodwill });
    await openDialog(page, id);
    expect(await confirm(page, berth, promise)).toBe(paid);
  });
}
