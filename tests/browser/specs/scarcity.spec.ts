// The last unit: winning it, losing it, and waiting for one.

import type { Page } from "@playwright/test";
import { en } from "../../../infra/site/web/shared/words/en";
import { zh } from "../../../infra/site/web/shared/words/zh";
import type { Berth } from "../support/berth";
import { carriages, drop, sizes, train } from "../support/sales";
import { button, expectReservation, hurryUntil, pay, SELL, signIn } from "../support/steps";
import { expect, test } from "../support/test";

async function expectOwnHold(page: Page): Promise<void> {
  await expect(page.getByText(en.buy.holding)).toBeVisible();
  await expect(page.getByRole("timer")).toContainText(/(30:00|2\d:\d\d)$/);
  await expect(page.getByRole("radiogroup")).toContainText(en.sale.yours);
  await expect(page.getByRole("main")).not.toContainText("Sold out");
  await expect(button(page, "Buy another")).toBeVisible();
}

/** Another buyer wins between the press of Buy and its request. */
async function loseTo(page: Page, win: () => Promise<unknown>): Promise<void> {
  await page.route(SELL, (route) => win().then(() => route.continue()), { times: 1 });
  await button(page, "Buy").click();
  await expect(page.getByRole("alert")).toHaveText(en.buy.missed);
}

async function giveUp(berth: Berth, buyer: string): Promise<void> {
  const [hold] = await berth.reservations(buyer);
  await berth.call("POST", `/v1/reservations/${hold?.id}/cancel`, undefined, buyer);
}

test("the winner of the last unit sees their hold after Back, and in a second tab", async ({
  page,
  context,
  berth,
}) => {
  await berth.define("lamp", drop({ classes: sizes({ brass: 1 }) }));
  const second = await context.newPage();
  await signIn(second, "/#/sales/lamp");
  await signIn(page, "/#/sales/lamp");
  await button(page, "Buy").click();
  await expectReservation(page);
  await page.goBack();
  await expectOwnHold(page);
  await expectOwnHold(second);
  await second.getByRole("link", { name: en.buy.toHold }).click();
  await expect(button(second, "Pay €49.90")).toBeVisible();
});

test("a win whose answer was lost is shown to a buyer who gives up on it", async ({ page, berth }) => {
  await berth.define("lamp", drop({ classes: sizes({ brass: 1 }) }));
  await page.clock.install();
  await page.route(SELL, (route) => route.fetch().then(() => route.abort()));
  await signIn(page, "/#/sales/lamp");
  await button(page, "Buy").click();
  await hurryUntil(page, button(page, "Change my order"));
  await button(page, "Change my order").click();
  await expectOwnHold(page);
});

test("the loser of the last seat is offered another class, and the notice goes with the choice", async ({
  page,
  berth,
}) => {
  const first = { id: "first", carriages: [{ name: "A", seats: 4 }], leg_fares: [1, 1, 1] };
  await berth.define("night", train({ classes: [...carriages(1), first] }));
  await signIn(page, "/#/sales/night");
  await loseTo(page, () => berth.hold("night", "other", { class: "second" }));
  await expect(page.getByRole("status")).toHaveText(en.refusals.sold_out);
  await expect(page.getByRole("link", { name: "Find another train" })).toBeVisible();
  await button(page, "Choose First class instead").click();
  await expect(page.getByRole("alert")).toBeHidden();
  await expect(page.getByRole("status", { includeHidden: true })).toBeEmpty();
});

test("the notice of a loss goes when the stock comes back", async ({ page, berth }) => {
  await berth.define("lamp", drop({ classes: sizes({ brass: 1 }) }));
  await signIn(page, "/#/sales/lamp");
  await loseTo(page, () => berth.hold("lamp", "other"));
  await expect(page.getByRole("radiogroup")).toContainText("Sold out");
  await giveUp(berth, "other");
  await expect(page.getByRole("radiogroup")).toContainText("1 left");
  await expect(page.getByRole("alert")).toBeHidden();
  await expect(page.getByRole("main")).not.toContainText("Sold out");
});

test("asking for four of three says how many are left", async ({ page, berth }) => {
  await berth.define("lamp", drop({ classes: sizes({ brass: 3 }), limit_per_buyer: 5 }));
  await signIn(page, "/#/sales/lamp");
  await page.getByLabel("Quantity").selectOption("4");
  await expect(page.getByRole("status")).toContainText("Only 3 left.");
  await button(page, "Buy").click();
  await expect(page.getByRole("alert")).toBeVisible();
  await expect(page.getByRole("status")).toContainText("Only 3 left.");
  await expect(page.getByRole("main")).not.toContainText("Sold out");
});

test("a buyer goes from sold out to the waiting list, to an offer and a ticket", async ({ page, berth }) => {
  await berth.define("night", train({ classes: carriages(1), waitlist: true, offer_seconds: 600 }));
  await berth.hold("night", "other");
  await signIn(page, "/#/sales/night");
  await page.getByLabel("Name", { exact: true }).fill("Passenger one");
  await expect(page.getByRole("status")).toHaveText(en.waitlist.invite);
  await button(page, "Join the waiting list").dblclick();
  await expect(page.getByText("Your place in line 1")).toBeVisible();
  await expect(page.getByRole("status")).toContainText("you have 10 min to pay");

  await page.goBack();
  await expect(page.getByText(en.waitlist.joined)).toBeVisible();
  await page.getByRole("link", { name: "My tickets" }).click();
  await page.getByRole("link", { name: "Night line" }).click();
  await giveUp(berth, "other");
  await page.getByRole("link", { name: en.buy.toHold }).click();
  await pay(page);
  await expect(page.getByRole("article")).toContainText("Passenger one");
});

test("a buyer leaves the waiting list, and is told when another wait ends, in Chinese", async ({ page, berth }) => {
  await berth.define("lamp", drop({ classes: sizes({ brass: 1 }), waitlist: true }));
  await berth.hold("lamp", "other");
  await signIn(page, "/#/sales/lamp");
  await button(page, "中文").click();
  await button(page, zh.waitlist.join).click();
  await button(page, zh.waitlist.leave).click();
  await button(page.getByRole("dialog"), zh.waitlist.leave).click();
  await expect(page.getByRole("status")).toHaveText(zh.waitlist.left);

  await page.getByRole("link", { name: zh.reservation.again }).click();
  await button(page, zh.waitlist.join).click();
  await expect(button(page, zh.waitlist.leave)).toBeVisible();
  await berth.operate("PATCH", "/sales/lamp", { waitlist: false });
  await expect(page.getByRole("status")).toContainText(zh.waitlist.lapsed);
});
