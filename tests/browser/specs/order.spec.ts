// Filling in an order: passengers, seats, fares and contact details.

import type { Page } from "@playwright/test";
import { en } from "../../../infra/site/web/shared/words/en";
import { carriages, drop, train } from "../support/sales";
import { button, expectReservation, fact, pay, seat, signIn } from "../support/steps";
import { expect, test } from "../support/test";

function passenger(page: Page, number: number) {
  return page.getByRole("group", { name: `Passenger ${number}` });
}

test("a chosen seat stays with its passenger and its class", async ({ page, berth }) => {
  const first = { id: "first", carriages: [{ name: "A", seats: 8, layout: "AB_CD" }], leg_fares: [1, 1, 1] };
  await berth.define("night", train({ classes: [...carriages(16), first] }));
  await signIn(page, "/#/sales/night");
  await page.getByRole("radio", { name: "Choose on the map" }).check();
  await seat(page, "1A").click();
  await page.getByRole("radio", { name: "First class" }).check();
  await expect(page.getByText("0 of 1 chosen")).toBeVisible();
  await seat(page, "1A").click();
  // As a link from the search does.
  await page.goto("/#/sales/night?class=second");
  await expect(page.getByText("0 of 1 chosen")).toBeVisible();

  await button(page, "Add a passenger").click();
  await button(page, "Add a passenger").click();
  for (const name of ["1A", "2B", "3C"]) await seat(page, name).click();
  await button(page, "Remove passenger 1").click();
  await expect(fact(page, "Seats")).toHaveText("Carriage 1, seat 2BCarriage 1, seat 3C");
  await button(page, "Remove passenger 2").click();
  await button(page, "Buy").click();
  await expectReservation(page);
  expect(await berth.reservations("buyer")).toMatchObject([{ class: "second", items: [{ seat: "2B" }] }]);
});

test("Enter in a name field reserves nothing", async ({ page, berth }) => {
  await berth.define("night", train());
  await signIn(page, "/#/sales/night");
  await expect(button(page, "Buy")).toBeEnabled();
  await page.getByLabel("Name", { exact: true }).fill("Passenger one");
  await page.keyboard.press("Enter");
  await button(page, "Add a passenger").click();
  await passenger(page, 2).getByLabel("Name").fill("Passenger two");
  await button(page, "Buy").click();
  await expectReservation(page);
  expect(await berth.reservations("buyer")).toMatchObject([{ items: [{}, {}] }]);
});

test("passenger types and offers show their terms and a live total, which is what is charged", async ({
  page,
  berth,
}) => {
  const offers = [
    { id: "saver", name: "Saver", percent: 55, quota: 2, refundable: false },
    { id: "flex", name: "Flexible", percent: 120, refund_fee_percent: 0, exchange_fee: 0 },
  ];
  const terms = { refund_fee_percent: 10, exchange_fee: 300 };
  const passenger_types = [{ id: "child", name: "Child", percent: 50 }];
  await berth.define("night", train({ ...terms, passenger_types, classes: [{ ...carriages(16)[0], offers }] }));
  await signIn(page, "/#/sales/night");
  await expect(page.getByRole("radiogroup", { name: "Fare" }).locator("label")).toContainText([
    /Saver €41\.24 No refunds\..*2 left/,
    "Regular €74.99 Refundable, less a fee of 10%. Can be changed for €3.00 each.",
    "Flexible €89.98 Refundable in full. Can be changed with no fee.",
  ]);
  await page.getByRole("radio", { name: "Saver" }).check();
  await button(page, "Add a passenger").click();
  await passenger(page, 2).getByLabel("Ticket type").selectOption("Child");
  await expect(fact(page, "Total")).toHaveText("€61.86");
  await button(page, "Add a passenger").click();
  await expect(page.getByRole("status")).toContainText("Only 2 left.");
  await button(page, "Remove passenger 3").click();

  await expect(page.getByText(en.passengers.nameNeeded)).toBeVisible();
  await passenger(page, 1).getByLabel("Name").fill("Passenger one");
  await button(page, "Buy").click();
  await pay(page);
  await expect(fact(page.getByRole("article"), "Fare")).toHaveText(["Saver", "Saver · Child"]);
  await expect(button(page, "Refund…")).toBeHidden();
  expect(await berth.reservations("buyer")).toMatchObject([{ amount: 6186, offer: "saver" }]);

  await page.goto("/#/sales/night?offer=saver");
  await expect(page.getByRole("status")).toHaveText(en.sale.offerGone);
});

test("contact and address are asked for during the hold, and can be corrected afterwards", async ({ page, berth }) => {
  const passenger_types = [{ id: "student", name: "Student", percent: 90 }];
  await berth.define("lamp", drop({ collect: ["email", "phone", "address"], passenger_types }));
  await signIn(page, "/#/sales/lamp");
  await page.getByLabel("Price").selectOption("Student");
  await expect(page.getByLabel("Email")).toBeHidden();
  await button(page, "Buy").click();
  await button(page, "Pay €44.91").click();
  await expect(page.getByLabel("Email")).toBeFocused();

  const typed = {
    Email: "buyer@example.com",
    Phone: "+44 20 7946 0958",
    "Full name": "A buyer",
    Address: " 1 High Street ",
    "Town or city": "Bath",
    Country: "GB",
  };
  for (const [label, text] of Object.entries(typed)) await page.getByLabel(label, { exact: true }).fill(text);
  await pay(page);
  await expect(fact(page, "Address")).toHaveText("1 High Street, Bath, GB");

  await button(page, "Change your details…").click();
  await page.getByLabel("Postcode").fill("BA1 5AW");
  await button(page, "Save").click();
  await expect(fact(page, "Address")).toContainText("BA1 5AW");
  const address = { lines: ["1 High Street"], city: "Bath", postal_code: "BA1 5AW", country: "GB" };
  const contact = { name: "A buyer", email: typed.Email, phone: typed.Phone, address };
  expect(await berth.reservations("buyer")).toMatchObject([{ state: "confirmed", contact }]);
});

test("a document that is on another train is named by its passenger, with the reason", async ({ page, berth }) => {
  await berth.define("night", train({ real_name: true }));
  await berth.define("other", train({ real_name: true }));
  await berth.hold("other", "other", { passengers: [{ name: "Passenger two", document: "B222222" }] });
  await signIn(page, "/#/sales/night");
  await button(page, "Add a passenger").click();
  const documentOf = (number: number) => passenger(page, number).getByLabel(en.passengers.document);
  for (const number of [1, 2]) {
    await passenger(page, number).getByLabel("Name").fill(`Passenger ${number}`);
    await documentOf(number).fill("A111111");
  }
  await button(page, "Buy").click();
  await expect(page.getByText(en.passengers.twice(2))).toBeVisible();

  await documentOf(2).fill("b-222222");
  await button(page, "Buy").click();
  await expect(page.getByText(en.passengers.conflict(2))).toBeVisible();
  await expect(documentOf(2)).toHaveAttribute("aria-invalid", "true");
  await expect(documentOf(1)).not.toHaveAttribute("aria-invalid", "true");
});
