// Exchanges and journeys over several trains, sold at the counter.

import type { Locator, Page } from "@playwright/test";
import { check, SCREENS } from "../support/accessibility";
import { carriages, drop, run, sizes, train } from "../support/sales";
import { button, fact, signIn } from "../support/steps";
import { expect, test } from "../support/test";

const CHILD = { passenger_types: [{ id: "child", name: "Child", percent: 50 }] };
const TERMS = { refund_fee_percent: 10, exchange_fee: 300, ...CHILD };

test.beforeEach(({ berth }) =>
  berth.define("morning", run("Morning", ["Basel", "08:00"], ["Bern", "09:00"], 2000, TERMS)),
);

function noon(fare: number, changes: object = {}): object {
  return run("Noon", ["Basel", "12:00"], ["Bern", "13:00"], fare, changes);
}

function items(page: Page): Locator {
  return page.getByRole("table", { name: "Items" }).locator("tbody tr");
}

async function exchangeFor(page: Page, id: string, sale: string): Promise<void> {
  await signIn(page, `/console.html#/reservations/${id}`, "clerk");
  await page.getByRole("link", { name: "Exchange…" }).click();
  await check(page, "Name, number or id");
  await button(page, sale).click();
}

async function addTrain(page: Page, name: string): Promise<Locator> {
  await button(page, "Add a connection or a return").click();
  await button(page, name).click();
  return page.getByRole("group", { name });
}

for (const [screen, options] of Object.entries(SCREENS)) {
  test.describe(`on a ${screen}`, () => {
    test.use(options);

    test("a clerk exchanges for a dearer train, and takes the difference", async ({ page, berth }) => {
      await berth.define("noon", noon(5000, CHILD));
      const old = await berth.buy("morning", "ann", { passengers: [{ name: "Ann" }, { name: "Bo", type: "child" }] });
      await exchangeFor(page, old.id, "Noon");
      const sums = { "New price": "€75.00", "Exchange fee": "€6.00", Credit: "−€30.00", "Left to pay": "€51.00" };
      for (const [name, value] of Object.entries(sums)) await expect(fact(page, name)).toHaveText(value);
      await check(page, "Left to pay");
      await button(page, "Exchange for €51.00").click();

      await expect(page.getByText(`This replaced ${old.reference}`)).toBeVisible();
      await expect(items(page)).toHaveText([/Ann.*€50.00/, /Bo.*€25.00/]);
      await expect(page.getByRole("table", { name: "Payments" })).toContainText(/cash.*€51\.00|€51\.00.*cash/);
      expect((await berth.reservations("ann")).map(({ state }) => state).sort()).toEqual(["confirmed", "exchanged"]);
    });

    test("a return is sold as one reservation, and a train that does not fit is named", async ({ page, berth }) => {
      await berth.define("early", run("Early", ["Bern", "08:30"], ["Thun", "08:50"], 500));
      await berth.define("back", run("Evening", ["Bern", "18:00"], ["Basel", "19:00"], 3000, CHILD));
      await signIn(page, "/console.html#/sales/morning/counter", "clerk");
      await page.getByLabel("Type").selectOption("Child");
      const early = await addTrain(page, "Early");
      await expect(page.getByRole("alert")).toHaveText("Early: this train leaves before the one before it arrives.");
      await expect(button(page, "Sell")).toBeDisabled();
      await expect(page.getByText("pays in full")).toBeVisible();
      await button(early, "Remove this train").click();

      await expect(button(page, "Sell for €10.00")).toBeEnabled();
      await button(page, "Add a connection or a return").click();
      await page.getByLabel("Name, number or id").fill("even");
      await page.keyboard.press("Enter");
      await expect(button(page, "Early")).toBeHidden();
      await check(page, "Evening");
      await button(page, "Evening").click();
      const back = page.getByRole("group", { name: "Evening" });
      await back.getByLabel("Pick the seats").check();
      await button(back, "1C").click();
      await check(page, "Sell for €25.00");
      await button(page, "Sell for €25.00").click();
      await expect(items(page)).toHaveText([/Morning.*€10.00/, /Evening.*1\/1C.*€15.00/]);
      await expect.poll(() => berth.available("morning")).toBe(3);
    });
  });
}

test("a cheaper train shows what goes back, and asks for the documents that it needs", async ({ page, berth }) => {
  await berth.define("noon", noon(700, { real_name: true }));
  const old = await berth.buy("morning", "ann", { passengers: [{ name: "Ann" }] });
  await exchangeFor(page, old.id, "Noon");
  await expect(fact(page, "Kept under the old refund terms")).toHaveText("€1.00");
  await expect(fact(page, "Goes back")).toHaveText("€9.00");
  await expect(page.getByLabel("Paid by")).toBeHidden();
  await expect(page.getByLabel("Name", { exact: true })).toHaveValue("Ann");
  await page.getByLabel("Document").fill("X12345678");
  await button(page, "Exchange").click();
  await expect(items(page)).toHaveText([/Ann.*5678/]);
  const refunds = (await berth.reservations("ann")).flatMap((each) => each.refunds);
  expect(refunds).toMatchObject([{ reservation: old.id, amount: 900 }]);
});

test("one train of a return is exchanged, and the other keeps its seat", async ({ page, berth }) => {
  await berth.define("noon", noon(2000));
  await berth.define("back", run("Evening", ["Bern", "18:00"], ["Basel", "19:00"], 3000));
  const back = { url: await berth.sellUrl("back", "ann"), seats: [{ carriage: "1", seat: "1C" }] };
  const old = await berth.buy("morning", "ann", { then: [back] });
  await exchangeFor(page, old.id, "Noon");
  await expect(page.getByText("fewer trains than the old one")).toBeVisible();
  await expect(await addTrain(page, "Evening")).toContainText("The seats stay the same: 1/1C.");
  await button(page, "Exchange for €3.00").click();
  await expect(items(page)).toHaveText([/Noon/, /Evening.*1\/1C/]);
});

test("an exchange starts from the old journey, may pick the old seat, and outlasts a lost answer", async ({
  page,
  berth,
}) => {
  await berth.define("night", train({ classes: carriages(1) }));
  const old = await berth.buy("night", "ann", { from: 1, to: 2 });
  await exchangeFor(page, old.id, "The same train");
  await expect(page.getByLabel("From").locator(":checked")).toHaveText("Wien");
  await expect(page.getByLabel("To", { exact: true }).locator(":checked")).toHaveText("Budapest");
  await page.getByLabel("To", { exact: true }).selectOption("București");
  await page.getByLabel("Pick the seats").check();
  await button(page, "1A").click();

  await page.route("**/sales/night/sell", (route) => route.fetch().then(() => route.abort()));
  await button(page, "Exchange for €25.00").click();
  await expect.poll(async () => (await berth.reservations("ann")).length).toBe(2);
  await page.reload();
  await page.unrouteAll({ behavior: "ignoreErrors" });
  await button(page, "Send the last sale again").click();
  await expect(fact(page, "Journey")).toHaveText("Wien → București");
  expect(await berth.reservations("ann")).toHaveLength(2);
});

test("goods are exchanged for another size, unless their terms forbid it", async ({ page, berth }) => {
  await berth.define("shoes", drop({ name: "Runners", classes: sizes({ 42: 1, 43: 1 }), refundable: true }));
  await berth.define("lamp", drop({ refundable: false, currency: "USD" }));
  const old = await berth.buy("shoes", "ann", { class: "42" });
  await exchangeFor(page, old.id, "Signal lamp");
  await expect(page.getByRole("alert")).toHaveText("The old reservation was paid in EUR, and this sale is in USD.");
  await page.goBack();
  await button(page, "Runners").click();
  await page.getByLabel("Class").selectOption({ index: 1 });
  await button(page, "Exchange").click();
  await expect(fact(page, "Class")).toHaveText("43");

  await page.goto(`/console.html#/reservations/${(await berth.buy("lamp", "ann")).id}`);
  await expect(fact(page, "Class")).toHaveText("brass");
  await expect(page.getByRole("link", { name: "Exchange…" })).toBeHidden();
});
