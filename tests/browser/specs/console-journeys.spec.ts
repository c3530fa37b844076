// Exchanges, several trains and changes of seat, as staff see them.

import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import type { Reservation } from "../../../infra/site/web/shared/api/types";
import { check } from "../support/accessibility";
import type { Berth } from "../support/berth";
import { carriages, run, train } from "../support/sales";
import { button, fact, openConsole, signIn } from "../support/steps";
import { expect, test } from "../support/test";

const TERMS = { signed_tickets: true, refundable: true, exchange_fee: 100 };

/** Both of the console's files are the command's, byte for byte. Returns the orders'. */
async function expectExports(page: Page, berth: Berth, sale: string): Promise<string> {
  await page.goto(`/console.html#/sales/${sale}`);
  await expect(page.getByText(sale, { exact: true })).toBeVisible();
  let file = "";
  for (const list of ["passengers", "orders"]) {
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, `Export ${list}`).click()]);
    file = await readFile(await download.path(), "utf8");
    expect(file).toBe(await berth.command("export", sale, "--list", list));
  }
  return file;
}

async function expectAtGate(page: Page, sale: string, ticket: string | null | undefined, said: RegExp): Promise<void> {
  await page.goto(`/console.html#/gate/${sale}`);
  await page.getByLabel("Ticket code").fill(ticket ?? "");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("status", { name: "Answer" })).toContainText(said);
}

/** Ann, from Basel to Bern on one train and on to Thun on another. */
async function buyConnection(berth: Berth): Promise<Reservation> {
  await berth.define("first", run("Morning", ["Basel", "08:00"], ["Bern", "09:00"], 2000, TERMS));
  await berth.define("onward", run("Branch", ["Bern", "09:20"], ["Thun", "09:40"], 500, TERMS));
  const { url } = await berth.call<{ url: string }>("POST", "/v1/sales/onward/expose-url", {}, "ann");
  return berth.buy("first", "ann", { passengers: [{ name: "Ann" }], then: [{ url }] });
}

test("a change of seat is sold at the counter, and each seat shows with its stretch", async ({ page, berth }) => {
  await berth.define("night", train({ ...TERMS, classes: carriages(2) }));
  await berth.buy("night", "early", { seats: [{ carriage: "1", seat: "1B" }], to: 1 });
  await berth.buy("night", "late", { seats: [{ carriage: "1", seat: "1A" }], from: 1 });
  await openConsole(page, "/sales/night/counter");
  await page.getByLabel("Allow one change of seat").check();
  await page.getByText("Buyer and contact").click();
  await page.getByLabel("Buyer's id").fill("ann");
  await button(page, "Sell for €74.99").click();
  const stretches = "1/1A Zürich → Wien1/1B Wien → București";
  await expect(page.getByRole("table", { name: "Items" })).toContainText(stretches);
  await page.getByRole("link", { name: "Tickets to print" }).click();
  await expect(fact(page, "Carriage and seat")).toHaveText(stretches);

  expect(await expectExports(page, berth, "night")).toContain("ann");
  await expect(page.getByRole("row", { name: "ann" })).toContainText("With a change of seat");
  await expect(fact(page, "Passengers")).toHaveText("3");
  const occupants = page.getByRole("list", { name: "Passengers in this seat" }).getByRole("listitem");
  await expect(occupants).toHaveText([
    /^Zürich → Wien ConfirmedGoes on in seat 1\/1B/,
    /^Wien → București Confirmed[^ ]+$/,
  ]);
  await page.getByRole("slider", { name: "Seat" }).press("ArrowRight");
  await expect(occupants.last()).toContainText("Comes from seat 1/1A");
  await check(page, "Comes from seat");

  const [sold] = await berth.reservations("ann");
  const said = /^AdmitCarriage 1, seat 1AZürich → WienThen carriage 1, seat 1BWien → București/;
  await expectAtGate(page, "night", sold?.items[0]?.signed_ticket, said);
});

test("a connection shows each train, and its money only in the first", async ({ page, berth }) => {
  const { id, items } = await buyConnection(berth);
  await openConsole(page, `/reservations/${id}`);
  await expect(fact(page, "Train")).toHaveText(["Morning", "Branch"]);
  await expect(fact(page, "Journey")).toHaveText(["Basel → Bern", "Bern → Thun"]);
  const rows = page.getByRole("table", { name: "Items" }).locator("tbody tr");
  await expect(rows).toHaveText([/^1Morning.*Ann €20.00/, /^2Branch.*Ann €5.00/]);
  await check(page, "Branch");

  await button(page, "Reseat…").click();
  await page.getByRole("dialog").getByLabel("Train").selectOption({ label: "Bern → Thun" });
  const seat = items[1]?.seat === "1D" ? "1C" : "1D";
  await button(page, seat).click();
  await button(page, "Move to these seats").click();
  await expect(rows).toContainText([`1/${items[0]?.seat}`, `1/${seat}`]);
  await berth.operate("POST", `/reservations/${id}/refund`, { amount: 300 });

  expect(await expectExports(page, berth, "first")).toContain(",1,2500,300,EUR,");
  await expect(page.getByRole("row", { name: "ann" })).toContainText("Basel → BernTrain 1 of 2€25.00");
  expect(await expectExports(page, berth, "onward")).toContain(",1,,,EUR,");
  await expect(page.getByRole("row", { name: "ann" })).toContainText("Bern → ThunTrain 2 of 2Counted in Morning");

  await expectAtGate(page, "onward", items[0]?.signed_ticket, /^Not for here.*This one is for first/);
  await expectAtGate(page, "onward", items[1]?.signed_ticket, /^Admit.*Bern → Thun/);
});

test("an exchange links both reservations, and the gate takes only the new ticket", async ({ page, berth }) => {
  await berth.define("night", train(TERMS));
  const old = await berth.buy("night", "ann", { to: 1 });
  const next = await berth.hold("night", "ann", { replaces: old.id, to: 2 });
  await signIn(page, `/console.html#/reservations/${next.id}`, "clerk");
  await check(page, `Once it is paid, this replaces ${old.reference}`);
  await expect(fact(page, "Credit")).toHaveText("€19.99");
  await expect(fact(page, "Exchange fee")).toHaveText("€1.00");
  await button(page, "Record a payment…").click();
  await button(page, "€31.00 was paid").click();
  await expect(page.getByRole("table", { name: "Payments" })).toContainText("€19.99 came by exchange");
  await expect(page.getByRole("link", { name: "Tickets to print" })).toBeVisible();

  await page.getByRole("link", { name: old.reference }).click();
  await check(page, `This was exchanged for ${next.reference}`);
  await expect(page.getByRole("table", { name: "Items" })).toContainText("Exchanged");
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);

  const orders = await expectExports(page, berth, "night");
  expect(orders).toContain(`,${old.id},\r\n`);
  expect(orders).toContain(`,,${next.id}\r\n`);
  await expect(page.getByRole("row", { name: next.reference })).toContainText("By exchange");

  const now = (await berth.reservations("ann")).find(({ id }) => id === next.id);
  await expectAtGate(page, "night", old.items[0]?.signed_ticket, /^Revoked/);
  await expectAtGate(page, "night", now?.items[0]?.signed_ticket, /^Admit.*Zürich → Budapest/);
});

test("a passenger in a late train who exchanges the connection still counts as aboard", async ({ page, berth }) => {
  const { id, items } = await buyConnection(berth);
  await berth.define("later", run("Later branch", ["Bern", "10:20"], ["Thun", "10:40"], 500, TERMS));
  await berth.operate("POST", "/sales/first/check-ins", { ticket: items[0]?.ticket });
  await berth.command("sale", "delay", "first", "--minutes", "45");
  await openConsole(page, `/reservations/${id}`);
  await expect(page.getByText("This journey is disrupted.")).toBeVisible();
  await expect(fact(page, "Arrives").first()).toHaveText(/09:45Bought as .*09:00$/);
  await expect(page.getByRole("list", { name: "History" })).toContainText(/Retimed leaves .*6 Mar 2099, 08:45/);

  await berth.hold("later", "ann", { replaces: id });
  await expect(page.getByText("This was exchanged for")).toBeVisible();
  await expect(button(page, "Refund…")).toBeVisible();
  await expectExports(page, berth, "first");
  await expect(fact(page, "Confirmed seat-legs")).toHaveText("1");
  await expect(fact(page, "Held seat-legs")).toHaveText("0");
  await page.getByRole("link", { name: "Disruptions" }).click();
  await button(page, "Cancel the sale…").click();
  await expect(page.getByRole("dialog")).toContainText("refunds 1 ticket worth €20.00");
});
