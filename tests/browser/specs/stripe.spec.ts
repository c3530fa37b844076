// Paying through Stripe, against a mock of it.

import { en } from "../../../infra/site/web/shared/words/en";
import { carriages, train } from "../support/sales";
import { button, scan, signIn } from "../support/steps";
import { test } from "../support/stripe";
import { expect } from "../support/test";

test.beforeEach(({ stripe, berth, watch }) => {
  stripe.berth = berth.url;
  watch.origins.add(stripe.url);
});

test("a buyer pays on Stripe's page, has a ticket, and is refunded there", async ({ page, berth, stripe }) => {
  await berth.define("night", train({ refund_fee_percent: 10 }));
  await signIn(page, "/#/sales/night");
  await button(page, "Buy").click();
  await button(page, "Pay €74.99").click();
  await button(page, "Pay at Stripe").click();
  expect(await scan(page.getByRole("article"))).toBe(
    (await berth.reservations("buyer"))[0]?.items[0]?.ticket ?? "a code",
  );

  await button(page, "Refund…").click();
  await button(page, "Refund €67.50").click();
  await expect(page.getByRole("status")).toContainText("€67.50 has been paid back to you.");
  expect(stripe.refunds).toMatchObject([{ amount: 6750, payment_intent: "pi_cs_0" }]);
});

test("a payment that comes after the seat has gone to another is refunded, and the buyer told why", async ({
  page,
  berth,
  stripe,
}) => {
  await berth.define("night", train({ hold_seconds: 15, classes: carriages(1) }));
  stripe.slowMoney = true;
  await signIn(page, "/#/sales/night");
  await button(page, "Buy").click();
  await button(page, "Pay €74.99").click();
  await button(page, "Pay at Stripe").click();
  await expect(page.getByRole("status")).toHaveText(en.reservation.expired);

  await expect(() => berth.buy("night", "other")).toPass();
  for (const session of stripe.sessions) await stripe.settle(session);
  await page.reload();
  await expect(page.getByRole("status")).toContainText(
    `${en.refund.reasons.late_payment} €74.99 has been paid back to you.`,
  );
  await expect(page.getByRole("article")).toHaveCount(0);
  expect(stripe.refunds).toMatchObject([{ amount: 7499, payment_intent: "pi_cs_0" }]);
});
