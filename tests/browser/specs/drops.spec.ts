import { en } from "../../../infra/site/web/shared/words/en";
import { drop, inSeconds } from "../support/sales";
import { button, expectReservation, fact, hurryUntil, pay, scan, signIn } from "../support/steps";
import { expect, test } from "../support/test";

test("a buyer waits for a drop to open, buys, pays and has a ticket that scans", async ({ page, berth }) => {
  // By this device's own clock the drop opened an hour ago.
  await page.clock.setSystemTime(Date.now() + 3_600_000);
  await berth.define("lamp", drop({ opens_at: inSeconds(600) }));
  await signIn(page, "/");
  const card = page.getByRole("listitem").filter({ hasText: "Signal lamp" });
  await expect(card).toContainText(/Opens in (10:00|09:\d\d).*€49\.90.*5 left/);
  await card.getByRole("link").click();
  await expect(button(page, "Buy")).toBeDisabled();

  const opens_at = inSeconds(5);
  await berth.operate("PATCH", "/sales/lamp", { opens_at });
  await expect(button(page, "Buy")).toBeEnabled();
  expect(Date.now()).toBeGreaterThan(Date.parse(opens_at) - 1000);
  await button(page, "Buy").click();

  await expect(page.getByRole("timer")).toContainText(/(30:00|29:\d\d)$/);
  await pay(page);
  await expect(page.getByRole("list", { name: "Progress" })).toContainText("Order placed");
  const code = await scan(page.getByRole("article"));
  const [reservation] = await berth.reservations("buyer");
  expect(reservation).toMatchObject({ state: "confirmed", items: [{ ticket: code }] });
  expect(code).toBeTruthy();
});

test("the door shows the buyer's fixed turn, and solves its challenge unseen", async ({ page, berth }) => {
  // In a lottery of an hour, one of a few names is sure to have long to wait.
  await berth.define("lamp", drop({ opens_at: inSeconds(0), spread_seconds: 3600, challenge: "altcha" }));
  const waits = async (name: string) => {
    const knock = berth.call<{ retry_at: string }>("POST", "/v1/sales/lamp/expose-url", {}, name);
    const turn = Date.parse((await knock.catch(() => undefined))?.retry_at ?? "");
    return turn > Date.now() + 300_000 ? [{ name, turn }] : [];
  };
  const { name, turn } = (await Promise.all([..."abcdefghijkl"].map(waits))).flat()[0] ?? { name: "", turn: 0 };

  await signIn(page, "/#/sales/lamp", name);
  await expect(page.getByRole("timer")).toContainText("Your turn is in");
  await expect(button(page, "Buy")).toBeDisabled();
  await page.reload();
  const error = async () => {
    const [minutes, seconds] = (await page.getByRole("timer").locator("strong").innerText()).split(":");
    return Math.abs(Number(minutes) * 60 + Number(seconds) - (turn - Date.now()) / 1000);
  };
  await expect.poll(error).toBeLessThan(3);

  await berth.operate("PATCH", "/sales/lamp", { opens_at: inSeconds(3), spread_seconds: 2 });
  await expect(page.getByRole("status")).toHaveText("It is your turn.");
  await button(page, "Buy").click();
  await expectReservation(page);
});

test("a hold counts down, expires and goes back on sale", async ({ page, berth }) => {
  await berth.define("lamp", drop({ hold_seconds: 8, classes: [{ id: "brass", stock: 1, price: 4990 }] }));
  await signIn(page, "/#/sales/lamp");
  await button(page, "Buy").click();
  await expect(page.getByRole("timer")).toContainText(/00:0\d$/);
  await expect(page.getByRole("status")).toHaveText("The time to pay ran out, so this went back on sale.");
  await expect(button(page, /^Pay/)).toBeHidden();
  await page.getByRole("link", { name: "Back to the sale" }).click();
  await expect(page.getByRole("radiogroup")).toContainText("1 left");
});

test("a buyer takes two, leaves the checkout and cancels", async ({ page, berth }) => {
  await berth.define("lamp", drop({ limit_per_buyer: 2 }));
  await signIn(page, "/#/sales/lamp");
  await page.getByLabel("Quantity").selectOption("2");
  await expect(fact(page, "Total")).toHaveText("€99.80");
  await button(page, "Buy").click();
  await button(page, "Pay €99.80").click();
  await page.getByRole("link", { name: "Back" }).click();
  await button(page, "Cancel reservation").click();
  await button(page.getByRole("dialog"), "Cancel reservation").click();
  await expect(page.getByRole("status")).toHaveText("This was cancelled, so it went back on sale.");
  await expect.poll(() => berth.available("lamp")).toBe(5);
});

test("while an order stays queued, polling gives up and says so", async ({ page, berth }) => {
  await berth.define("lamp", drop());
  const paid = await berth.buy("lamp", "buyer");
  const { id } = paid;
  const items = paid.items.map((item) => ({ ...item, ticket: null }));
  let reads = 0;
  await page.route(`**/v1/reservations/${id}`, async (route) => {
    reads += 1;
    await route.fulfill({ json: { ...paid, items, order: null } });
  });
  await page.clock.install();
  await signIn(page, `/#/reservations/${id}`);
  await expect(page.getByRole("list", { name: "Progress" })).toContainText("Queued");
  await hurryUntil(page, page.getByText("This is taking longer than usual. Your reservation is safe"));
  expect(reads).toBeLessThan(30);

  await page.unrouteAll();
  await button(page, "Check again").click();
  await expect(page.getByRole("list", { name: "Progress" })).toContainText("Order placed");
});

test("a hold that was just won shows that staff have cancelled it", async ({ page, berth }) => {
  await berth.define("lamp", drop());
  await page.clock.install();
  await signIn(page, "/#/sales/lamp");
  await button(page, "Buy").click();
  await expect(button(page, /^Pay /)).toBeVisible();
  const [hold] = await berth.reservations("buyer");
  await berth.operate("POST", `/reservations/${hold?.id}/cancel`);
  await hurryUntil(page, page.getByText(en.reservation.cancelled));
});

test("the front page shows drops a few at a time, and none that is over", async ({ page, berth }) => {
  await berth.define("over", drop({ name: "Over", closes_at: inSeconds(-1) }));
  for (const id of "abcdefg") await berth.define(id, drop());
  await page.goto("/");
  await expect(page.getByRole("listitem")).toHaveCount(6);
  await button(page, "Show more").click();
  await expect(page.getByRole("heading", { level: 2 })).toHaveText(Array(7).fill("Signal lamp"));
  await expect(button(page, "Show more")).toBeHidden();
});

test("prices follow each currency's minor unit in ISO 4217", async ({ page, berth }) => {
  // Browsers give the rupiah and the Iraqi dinar no decimals, unlike the standard.
  const shown = { JPY: "JP¥4,990", EUR: "€49.90", KWD: "KWD 4.990", IDR: "IDR 49.90", IQD: "IQD 4.990" };
  for (const currency of Object.keys(shown)) await berth.define(currency, drop({ name: `In ${currency}`, currency }));
  await page.goto("/");
  for (const [currency, price] of Object.entries(shown)) {
    const card = page.getByRole("listitem").filter({ hasText: `In ${currency}` });
    await expect(card.getByText(price, { exact: true })).toBeVisible();
  }
});
