// The back office in the console: finding, selling, mending, refunding and erasing single reservations.

import type { Route } from "@playwright/test";
import { carriages, drop, train } from "../support/sales";
import { button, fact, openConsole, scan, signIn } from "../support/steps";
import { expect, test } from "../support/test";

test("one box finds a reservation by reference, email, ticket or buyer, and a sale by name", async ({
  page,
  berth,
}) => {
  await berth.define("night", train());
  const { reference, items } = await berth.buy("night", "ann", { contact: { email: "ann@example.com" } });
  await signIn(page, "/console.html", "clerk");
  const search = async (text: string) => {
    await page.getByRole("searchbox", { name: "Search" }).fill(text);
    await page.keyboard.press("Enter");
  };
  const found = page.getByRole("table", { name: "Reservations" });
  const spoken = `${reference.slice(0, 4)}-${reference.slice(4)}`.toLowerCase();
  for (const sought of [spoken, "Ann@Example.com", items[0]?.ticket ?? "", "ann"]) {
    await search("nobody");
    await expect(page.getByText("None. A reservation is found by")).toBeVisible();
    await search(sought);
    await expect(found).toContainText(new RegExp(`${reference}.*Night line, Fri,? 6 Mar 2099, 19:40`));
  }
  await search("night");
  await expect(page.getByRole("table", { name: "Sales" })).toContainText("Night line");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a clerk sells picked seats at an offer, once though the answer is lost, and prints them", async ({
  page,
  berth,
}) => {
  const classes = carriages(16).map((only) => ({ ...only, offers: [{ id: "early", percent: 80 }] }));
  await berth.define("night", train({ classes, passenger_types: [{ id: "child", percent: 50 }] }));
  await signIn(page, "/console.html#/sales/night/counter", "clerk");
  await page.getByLabel("From").selectOption({ label: "Wien" });
  await page.getByLabel("To", { exact: true }).selectOption({ label: "Budapest" });
  await page.getByLabel("Offer").selectOption({ index: 1 });
  await page.getByLabel("Quantity").selectOption({ label: "2" });
  await page.getByRole("group", { name: "Passenger 2" }).getByLabel("Type").selectOption({ label: "child" });
  await page.getByLabel("Pick the seats").check();
  for (const seat of ["2A", "2B"]) await button(page, seat).click();
  await button(page, "Sell for €36.00").click();
  const name = page.getByRole("group", { name: "Passenger 1" }).getByLabel("Name");
  await expect(name).toHaveAttribute("aria-invalid", "true");
  await name.fill("Bo Chan");

  const landed = page.waitForEvent("requestfailed");
  await page.route("**/sell", (route) => route.fetch().then(() => route.abort()));
  await button(page, "Sell for €36.00").click();
  await landed;
  await page.reload();
  await page.unrouteAll({ behavior: "wait" });
  await button(page, "Send the last sale again").click();
  await expect(page.getByRole("table", { name: "Payments" })).toContainText("cash€36.00");
  await expect(page.getByRole("list", { name: "History" })).toContainText("by clerk");

  await page.getByRole("link", { name: "Tickets to print" }).click();
  const ticket = page.getByRole("article").first();
  await expect(fact(ticket, "Carriage and seat")).toHaveText("1/2A");
  const orders = await berth.operate<{ items: { items: { ticket: string }[] }[] }>("GET", "/sales/night/orders");
  expect(orders.items).toHaveLength(1);
  expect(await scan(ticket)).toBe(orders.items[0]?.items[0]?.ticket);
});

test("a hold made at the counter is paid later, and another is cancelled", async ({ page, berth }) => {
  await berth.define("lamp", drop());
  await signIn(page, "/console.html#/sales/lamp/counter", "clerk");
  await page.getByText("Buyer and contact").click();
  await page.getByLabel("Buyer's id").fill("ann");
  await page.getByRole("radio", { name: "Hold it" }).check();
  await button(page, "Hold for €49.90").click();
  await button(page, "Record a payment…").click();
  await page.getByLabel("Receipt number").fill("till-7");
  await button(page, "€49.90 was paid").click();
  await expect(page.getByRole("table", { name: "Payments" })).toContainText("till-7");
  expect(await berth.reservations("ann")).toMatchObject([{ state: "confirmed" }]);

  const { id } = await berth.hold("lamp", "bo");
  await page.goto(`/console.html#/reservations/${id}`);
  await button(page, "Cancel the hold…").click();
  await button(page, "Cancel the hold").click();
  await expect(page.locator(".heading .state")).toHaveText("Cancelled");
});

test("a reservation shows its train and date, and is reseated, renamed and given a contact", async ({
  page,
  berth,
}) => {
  await berth.define("night", train());
  const seats = ["1A", "1B"].map((seat) => ({ carriage: "1", seat }));
  const { id } = await berth.buy("night", "buyer", { passengers: [{ name: "Ann" }, { name: "Bo" }], seats });
  await openConsole(page, `/reservations/${id}`);
  await expect(fact(page, "Train")).toHaveText("Night line");
  await expect(fact(page, "Departs")).toHaveText(/6 Mar 2099, 19:40/);

  await button(page, "Reseat…").click();
  await page.getByRole("dialog").getByLabel("Carriage", { exact: true }).selectOption({ index: 1 });
  await button(page, "4D").click();
  await expect(button(page, "Move to these seats")).toBeDisabled();
  await button(page, "4C").click();
  await button(page, "Move to these seats").click();
  await button(page, "Change passengers…").click();
  await page.getByRole("group", { name: "Item 2" }).getByLabel("Name").fill("Cy");
  await button(page, "Save").click();
  await expect(page.getByRole("table", { name: "Items" }).locator("tbody tr")).toHaveText([/^12\/4DAnn/, /^22\/4CCy/]);
  await expect(page.getByRole("list", { name: "History" })).toContainText("Passenger changed item 2");

  await button(page, "Change the contact…").click();
  await page.getByLabel("Email").fill("nowhere");
  await button(page, "Save").click();
  await expect(page.getByLabel("Email")).toHaveAttribute("aria-invalid", "true");
  await page.getByLabel("Email").fill("ann@example.com");
  await page.getByLabel("Street address").fill("1 High Street\n");
  await page.getByLabel("Country").fill("GB");
  await button(page, "Save").click();
  await expect(page.getByLabel("City")).toHaveAttribute("aria-invalid", "true");
  await page.getByLabel("City").fill("Bath");
  await button(page, "Save").click();
  await expect(fact(page, "Address")).toHaveText("1 High Street, Bath, GB");
});

test("a refund has no fee, is listed with its buyer, date and item, and is told of from 1", async ({ page, berth }) => {
  await berth.define("lamp", drop({ limit_per_buyer: 2, refundable: true, refund_fee_percent: 50 }));
  const { id, reference } = await berth.buy("lamp", "ann", { quantity: 2 });
  await openConsole(page, `/reservations/${id}`);
  await button(page, "Refund…").click();
  await expect(page.getByRole("checkbox", { checked: true })).toHaveCount(0);
  await page.getByLabel("Item 1").check();
  await button(page, "Refund €49.90").click();

  await page.getByRole("link", { name: "Refunds" }).click();
  const row = page.getByRole("row", { name: reference });
  await expect(row).toContainText(/annSignal lamp2 × brass\d+ \w+ \d{4}.*€49.90/);
  await button(row, "Settle…").click();
  await button(page, "It has been paid back").click();
  await expect(page.getByText("No refunds are owed.")).toBeVisible();
  expect(await berth.reservations("ann")).toMatchObject([{ refunds: [{ amount: 4990, state: "done" }] }]);

  await page.goBack();
  await expect(page.getByRole("list", { name: "History" })).toContainText(
    /Refunded item 1: an operator asked.*Refund settled €49.90/,
  );
});

test("an amount's refund says that it cannot be stopped while it is retried, and is made once", async ({
  page,
  berth,
}) => {
  await berth.define("lamp", drop());
  const { id } = await berth.buy("lamp", "ann");
  await openConsole(page, `/reservations/${id}`);
  await button(page, "Refund an amount…").click();
  const amount = page.getByLabel("Amount in EUR");
  await amount.fill("50");
  await button(page, "Refund it").click();
  await expect(amount).toHaveAccessibleDescription(/no more than the €49.90 that is still kept/);

  const tries: Route[] = [];
  await page.route("**/refund", (route) =>
    tries.push(route) === 1 ? route.fetch().then(() => route.abort()) : undefined,
  );
  await amount.fill("5");
  await button(page, "Refund it").click();
  await expect.poll(() => tries.length).toBe(2);
  await button(page, "Go back").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("cannot be stopped now");
  for (let press = 0; press < 3; press++) await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeVisible();

  await tries[1]?.continue();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(await berth.reservations("ann")).toMatchObject([{ state: "confirmed", refunds: [{ amount: 500 }] }]);
});

test("a buyer is erased after a look at what that touches, and what is in use is named", async ({ page, berth }) => {
  await berth.define("lamp", drop());
  await berth.define("night", train());
  const lamp = await berth.buy("lamp", "ann", { contact: { email: "ann@example.com" } });
  const journey = await berth.buy("night", "ann");
  await openConsole(page, `/reservations/${lamp.id}`);
  await page.getByRole("link", { name: "Erase the buyer" }).click();
  await button(page, "Erase…").click();
  await expect(page.getByRole("dialog")).toContainText("This erases ann from 2 reservations");
  await button(page, "Erase for good").click();
  const job = page.getByRole("region", { name: "Job" });
  await expect(job).toContainText("Finished: 1 reservation done, and 1 reservation left unchanged.");
  await expect(job.getByRole("row", { name: journey.id })).toContainText("journey ahead");

  await page.goto(`/console.html#/reservations/${lamp.id}`);
  await expect(fact(page, "Buyer")).toHaveText("erased");
  await expect(page.getByRole("main")).not.toContainText("example.com");
});
