// Changing what was bought for something else.

import type { Page } from "@playwright/test";
import { en } from "../../../infra/site/web/shared/words/en";
import { zh } from "../../../infra/site/web/shared/words/zh";
import { check } from "../support/accessibility";
import { carriages, drop, run, sizes, train } from "../support/sales";
import { button, fact, pay, seat, signIn } from "../support/steps";
import { expect, test } from "../support/test";

const TERMS = { refund_fee_percent: 10, exchange_fee: 300 };

function morning(changes: object = {}): object {
  return run("Morning", ["Basel", "08:00"], ["Bern", "09:00"], 2000, { ...TERMS, ...changes });
}

function noon(fare: number, changes: object = {}): object {
  return run("Noon", ["Basel", "12:00"], ["Bern", "13:00"], fare, changes);
}

/** From a reservation's page to the order for a train that the search finds. */
async function changeTo(page: Page, name: string, link = en.journeys.exchange): Promise<void> {
  await page.getByRole("link", { name: link }).click();
  await expect(page.getByText(en.search.replacing)).toBeVisible();
  await page.getByRole("listitem").filter({ hasText: name }).getByRole("link").click();
  await expect(page.getByRole("heading", { level: 1, name })).toBeVisible();
}

test("a dearer train is paid for, and the old tickets are valid until then", async ({ page, berth }) => {
  const passenger_types = [{ id: "child", name: "Child", percent: 50 }];
  await berth.define("morning", morning({ passenger_types }));
  await berth.define("noon", noon(5000, { passenger_types }));
  const old = await berth.buy("morning", "buyer", { passengers: [{ name: "Passenger one" }, { type: "child" }] });
  await signIn(page, `/#/reservations/${old.id}`);
  await changeTo(page, "Noon");

  const reckoning = { "New price": "€75.00", "Fee for the change": "€6.00", "Paid already": "−€30.00" };
  for (const [name, value] of Object.entries(reckoning)) await expect(fact(page, name)).toHaveText(value);
  // The old fee, though this train has none.
  await expect(page.getByText("Refundable, less a fee of 10%.")).toBeVisible();
  await button(page, "Exchange").click();
  await expect(button(page, "Pay €51.00")).toBeVisible();
  await page.getByRole("link", { name: en.exchange.toOld }).click();
  await expect(page.getByRole("article")).toContainText(["Morning", "Morning"]);
  await page.goBack();

  await pay(page);
  await expect(page.getByRole("article")).toContainText([/Noon.*Passenger one/, /Noon.*Child/]);
  await page.getByRole("link", { name: en.exchange.toOld }).click();
  await expect(page.getByRole("status")).toHaveText(en.exchange.done);
  await expect(page.getByRole("article")).toHaveCount(0);
  await page.getByRole("link", { name: en.exchange.toNew }).click();
  await expect(page.getByRole("article")).toHaveCount(2);
});

test("a cheaper train is had at once, and the old ticket leaves the device", async ({ page, berth }) => {
  await berth.define("morning", morning());
  await berth.define("noon", noon(700));
  const old = await berth.buy("morning", "buyer");
  const kept = () => page.evaluate(() => localStorage.getItem("berth:tickets") ?? "");
  await signIn(page, `/#/reservations/${old.id}`);
  await expect.poll(kept).toContain(old.id);
  await changeTo(page, "Noon");
  await expect(page.getByText(`${en.exchange.atOnce} You get €9.00 back.`)).toBeVisible();
  await button(page, "Exchange").click();

  await expect(page.getByRole("article")).toContainText("Noon");
  await expect.poll(kept).toContain("Noon");
  expect(await kept()).not.toContain(old.id);
  await page.getByRole("link", { name: en.exchange.toOld }).click();
  await expect(page.getByRole("status")).toContainText(/What you changed to costs less\..*€9\.00/);
});

test("one train of a return is changed, and the other kept with its seat", async ({ page, berth }) => {
  await berth.define("morning", morning());
  await berth.define("noon", noon(2000));
  await berth.define("back", run("Evening", ["Bern", "18:00"], ["Basel", "19:00"], 3000));
  const back = { url: await berth.sellUrl("back", "buyer"), seats: [{ carriage: "1", seat: "1C" }] };
  const old = await berth.buy("morning", "buyer", { then: [back] });
  await signIn(page, `/#/reservations/${old.id}`);
  await changeTo(page, "Noon");
  await expect(page.getByText(en.exchange.whole)).toBeVisible();
  await expect(page.getByText(en.exchange.fewer)).toBeVisible();
  await button(page, en.exchange.keep).click();
  await expect(fact(page, "To pay")).toHaveText("€3.00");
  await expect(page.getByText(en.exchange.fewer)).toBeHidden();
  await page.getByRole("radio", { name: en.seats.wishes.map }).check();
  await expect(seat(page, "1C").last()).toHaveAttribute("aria-pressed", "true");
  await page.getByRole("radio", { name: en.seats.wishes.window }).check();
  await expect(fact(page, en.seats.title)).toHaveText(en.seats.place("1", "1C"));
  await button(page, "Exchange").click();
  await pay(page);
  await expect(page.getByRole("article")).toContainText(["Noon", /Evening.*1C/]);
});

test("a passenger on a full train keeps their seat for a longer journey", async ({ page, berth }) => {
  await berth.define("night", train({ classes: carriages(1) }));
  const old = await berth.buy("night", "buyer", { to: 1 });
  await signIn(page, `/#/reservations/${old.id}`);
  await changeTo(page, "Night line");
  await page.getByRole("combobox", { name: "To" }).selectOption({ index: 1 });
  await expect(fact(page, "To pay")).toHaveText("€30.00");
  await expect(page.getByRole("main")).not.toContainText("Sold out");
  await button(page, "Exchange").click();
  await pay(page);
  await expect(page.getByRole("article")).toContainText("Budapest");
});

test("the map offers the buyer's own seat, as far as nobody else has it", async ({ page, berth }) => {
  await berth.define("night", train({ classes: carriages(4) }));
  const own = [{ carriage: "1", seat: "1C" }];
  const old = await berth.buy("night", "buyer", { to: 1, seats: own });
  await berth.buy("night", "later", { from: 2, seats: own });
  await berth.buy("night", "beside", { to: 1, seats: [{ carriage: "1", seat: "1D" }] });
  await signIn(page, `/#/sales/night?replaces=${old.id}`);
  await page.getByRole("radio", { name: en.seats.wishes.map }).check();
  await expect(seat(page, "1C")).toBeDisabled();
  await page.getByRole("combobox", { name: "To" }).selectOption({ index: 1 });
  await seat(page, "1C").click();
  await expect(seat(page, "1D")).toBeDisabled();
  await check(page, en.seats.chosen(1, 1));
  await button(page, "Exchange").click();
  await pay(page);
  await expect(page.getByRole("article")).toContainText(/Budapest.*1C/);
});

test("a train that sells by name asks for the documents that the old ticket lacks", async ({ page, berth }) => {
  await berth.define("morning", morning({ exchange_fee: 0 }));
  await berth.define("noon", noon(2000, { real_name: true }));
  const old = await berth.buy("morning", "buyer", { passengers: [{ name: "Passenger one" }] });
  await signIn(page, `/#/reservations/${old.id}`);
  await changeTo(page, "Noon");
  await expect(page.getByLabel("Name", { exact: true })).toHaveValue("Passenger one");
  await page.getByLabel(en.passengers.document).fill("X12345678");
  await button(page, "Exchange").click();
  await expect(page.getByRole("article")).toContainText(/Noon.*Passenger one.*5678/);
});

test("a delay shows on the ticket, and a long one lets it be changed against its terms", async ({ page, berth }) => {
  await berth.define("morning", morning({ refundable: false }));
  await berth.define("noon", noon(2000));
  const { id } = await berth.buy("morning", "buyer");
  const delayUntil = async (text: string, minutes: number) => {
    await berth.command("sale", "delay", "morning", "--minutes", String(minutes));
    await expect.poll(async () => (await berth.reservations("buyer"))[0]?.from?.departs_at).toContain(text);
  };

  await delayUntil("08:20", 20);
  await signIn(page, `/#/reservations/${id}`);
  await expect(page.getByRole("article")).toContainText("08:20 Basel 08:00 20 min later");
  await expect(page.getByRole("link", { name: /^Change/ })).toBeHidden();

  await delayUntil("09:30", 70);
  await page.reload();
  await expect(page.getByRole("status")).toContainText(en.tickets.causes.time);
  await changeTo(page, "Noon", en.journeys.exchangeFree);
  await expect(fact(page, "To pay")).toHaveText("€0.00");
  await button(page, "Exchange").click();
  await expect(page.getByRole("article")).toContainText("Noon");
});

test("shoes are changed for another size but not for the same, in Chinese", async ({ page, berth }) => {
  await berth.define("shoes", drop({ name: "Runners", classes: sizes({ 42: 1, 43: 1 }), refundable: true }));
  const old = await berth.buy("shoes", "buyer", { class: "42" });
  await signIn(page, `/#/reservations/${old.id}`);
  await button(page, "中文").click();
  await page.getByRole("link", { name: zh.goods.exchange }).click();
  await expect(page.getByRole("status")).toHaveText(zh.exchange.same);
  await expect(button(page, zh.exchange.button)).toBeDisabled();
  await page.getByRole("radio", { name: /^43/ }).check();
  await button(page, zh.exchange.button).click();
  await expect(fact(page.getByRole("article"), zh.sale.option)).toHaveText("43");
});

test("a reservation that has been exchanged cannot be exchanged again from an old page", async ({ page, berth }) => {
  await berth.define("morning", morning());
  await berth.define("noon", noon(700));
  const old = await berth.buy("morning", "buyer");
  await berth.hold("noon", "buyer", { replaces: old.id });
  await signIn(page, `/#/sales/noon?replaces=${old.id}`);
  await expect(page.getByRole("alert")).toContainText(en.refusals.not_exchangeable);
  await expect(button(page, "Exchange")).toBeDisabled();
});
