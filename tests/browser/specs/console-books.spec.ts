// The ledger, a sale's takings, and webhooks in the console.

import { listen } from "../support/loopback";
import { drop } from "../support/sales";
import { button, fact, openConsole } from "../support/steps";
import { expect, test } from "../support/test";

test("the ledger adds up a day, and a sale's page has its takings", async ({ page, berth }) => {
  await berth.define("lamp", drop());
  const { id } = await berth.buy("lamp", "ann");
  await berth.buy("lamp", "bo");
  const { refunds } = await berth.operate<{ refunds: { id: string }[] }>("POST", `/reservations/${id}/refund`, {
    amount: 980,
  });
  await berth.operate("POST", `/refunds/${refunds[0]?.id}/settle`);

  await openConsole(page, "/ledger");
  await expect(page.getByRole("table", { name: "Totals" })).toContainText("EUR€99.80€9.80€90.00");
  await expect(page.getByRole("row", { name: "Refund" })).toContainText(/−€9.80.*operator/);
  await button(page, "Day before").click();
  await expect(page.getByText("No money moved on this day.")).toBeVisible();

  await page.goto("/console.html#/sales/lamp/takings");
  await expect(fact(page, "Net")).toHaveText("€90.00");
});

test("takings over several days are drawn by the reader's day, with empty days and losses", async ({ page, berth }) => {
  await berth.define("lamp", drop());
  const entries = [
    ["2030-06-01T10:00:00Z", "payment", 4000],
    // Already 2 June in London.
    ["2030-06-01T23:30:00Z", "payment", 1000],
    ["2030-06-20T10:00:00Z", "refund", 2500],
    ["2030-06-20T11:00:00Z", "refund_reversed", 500],
  ];
  const items = entries.map(([at, kind, amount]) => ({ id: at, at, kind, amount, currency: "EUR" }));
  await page.route("**/v1/admin/ledger?*", (route) => route.fulfill({ json: { items, next: null } }));
  await openConsole(page, "/sales/lamp/takings");
  await expect(page.getByRole("img", { name: "Net takings" }).locator("rect")).toHaveCount(20);
  await page.getByText("As a table").click();
  await expect(page.getByRole("table", { name: "Takings each day" }).locator("tbody tr")).toHaveText([
    "1 Jun 2030€40.00€0.00€40.00€40.00",
    "2 Jun 2030€10.00€0.00€10.00€50.00",
    "20 Jun 2030€0.00€20.00−€20.00€30.00",
  ]);
});

test("a webhook is added, shows its failure, recovers, is replayed and is removed", async ({ page, berth }) => {
  let status = 500;
  let taken = 0;
  const receiver = await listen((_, answer) => {
    if (status === 200) taken += 1;
    answer.writeHead(status).end();
  });
  try {
    await openConsole(page, "/webhooks");
    await button(page, "Add a webhook…").click();
    await page.getByLabel("Id", { exact: true }).fill("shop");
    await page.getByLabel("Address").fill(receiver.url.replace("http", "ftp"));
    await page.getByLabel("All events").uncheck();
    await page.getByLabel("sale.changed").check();
    await button(page, "Save").click();
    await expect(page.getByLabel("Address")).toHaveAttribute("aria-invalid", "true");
    await page.getByLabel("Address").fill(receiver.url);
    await button(page, "Save").click();
    await expect(page.getByText(/^whsec_/)).toBeVisible();

    const shop = page.getByRole("region", { name: "shop" });
    await expect(fact(shop, "Events")).toHaveText("sale.changed");
    await button(shop, "Send a test").click();
    await expect(shop.getByRole("status")).toContainText(/The test failed: .*500/);
    await berth.define("lamp", drop());
    await berth.operate("PATCH", "/sales/lamp", { paused: true });
    await expect(shop).toContainText("Failing since");
    await expect(fact(shop, "Last failure")).toContainText("500");
    status = 200;
    await expect(shop).toContainText("Delivering");

    const before = taken;
    await button(shop, "Replay…").click();
    await button(page, "Send them again").click();
    await expect.poll(() => taken).toBeGreaterThan(before);
    await button(shop, "Remove…").click();
    await button(page, "Remove it").click();
    await expect(page.getByText("There are no webhooks.")).toBeVisible();
  } finally {
    await receiver.close();
  }
});
