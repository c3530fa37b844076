// The console's lists and figures, and who may see them.

import type { Route } from "@playwright/test";
import { drop, FIRST_DAY, train } from "../support/sales";
import { button, expectReservation, fact, openConsole, signIn } from "../support/steps";
import { expect, test } from "../support/test";

test("pausing a sale stops a buyer, and resuming it lets them buy", async ({ page, otherPage: buyer, berth }) => {
  await berth.define("lamp", drop());
  await signIn(buyer, "/#/sales/lamp");
  await expect(button(buyer, "Buy")).toBeEnabled();
  await openConsole(page);
  await button(page, "Pause lamp").dblclick();
  await expect(page.getByRole("row", { name: "Signal lamp" })).toContainText("Paused");
  await expect(buyer.getByRole("status")).toHaveText("This sale is paused. It may start again soon.");
  await expect(button(buyer, "Buy")).toBeDisabled();

  await page.getByRole("link", { name: "Signal lamp" }).click();
  await expect(fact(page, "Free")).toHaveText("5");
  await button(page, "Resume lamp").click();
  await button(buyer, "Buy").click();
  await expectReservation(buyer);
  await berth.buy("lamp", "other");
  for (const [name, units] of Object.entries({ Held: "1", Confirmed: "1", Free: "3" })) {
    await expect(fact(page, name)).toHaveText(units);
  }
});

test("the picture shows one seat sold to several passengers, and fills up during a rush", async ({ page, berth }) => {
  await berth.define("night", train());
  await openConsole(page, "/sales/night");
  await expect(fact(page, "Full")).toHaveText("0%");
  const seats = [{ carriage: "1", seat: "2B" }];
  const first = await berth.buy("night", "early", { seats, to: 1 });
  await berth.hold("night", "late", { seats, from: 1 });

  const chart = page.getByRole("slider", { name: "Seat" });
  await expect(chart).toHaveAttribute("aria-valuetext", "Seat 2B: Zürich to Wien, confirmed; Wien to București, held");
  await expect(fact(page, "Seats with several passengers")).toHaveText("1");
  await expect(page.getByRole("list", { name: "Passengers in this seat" }).getByRole("link").first()).toHaveText(
    first.id,
  );
  const [above, below] = await Promise.all([".confirmed", ".held"].map((look) => chart.locator(look).boundingBox()));
  expect(above?.x).toBe(below?.x);
  expect(above?.y).toBeLessThan(below?.y ?? 0);
  await chart.press("ArrowRight");
  await expect(chart).toHaveAttribute("aria-valuetext", "Seat 2C: free");
  await chart.locator("svg").click({ position: { x: 5, y: 60 } });
  await expect(chart).toHaveAttribute("aria-valuetext", "Seat 1A: free");

  await berth.command("rush", "night", "--buyers", "150", "--concurrency", "8");
  await expect(fact(page, "Full")).toHaveText(/^([7-9]\d|100)%$/);
  await expect(chart).not.toHaveAttribute("aria-valuetext", "Seat 1A: free");
  await button(page, "Run the audit").click();
  await expect(page.getByRole("status")).toContainText("The audit found no damage. Seats: ");
});

test("an audit that finds damage lists it", async ({ page, berth }) => {
  await berth.define("lamp", drop());
  const damage = [{ rule: "one_owner", subject: "brass/0", detail: "two reservations own leg 0" }];
  await page.route("**/audit", async (route) =>
    route.fulfill({ json: { ...(await (await route.fetch()).json()), ok: false, damage } }),
  );
  await openConsole(page, "/sales/lamp");
  await button(page, "Run the audit").click();
  await expect(page.getByRole("status")).toContainText("The audit found damage.");
  await expect(page.getByRole("table", { name: "Damage" })).toContainText("two reservations own leg 0");
});

test("a month of trains is searched by number, date or station, and only a short page is polled", async ({
  page,
  berth,
}) => {
  const define = (id: string, name: string, date: string) =>
    berth.define(id, {
      ...train({ name }),
      stops: [{ name: "A", departs_at: `${date}T08:00:00-05:00` }, { name: "B" }],
      classes: [{ id: "second", carriages: [{ name: "1", seats: 1 }], leg_fares: [100] }],
    });
  for (let day = 1; day <= 30; day++) {
    const date = `2099-03-${String(day).padStart(2, "0")}`;
    await Promise.all([..."abcdefg"].map((run) => define(`${run}-${day}`, "Local", date)));
  }
  await define("z-last", "Corridor 633 Montréal – Ottawa", "2099-03-31");

  const read = page.waitForResponse((response) => response.url().includes("/v1/admin/sales?limit=50"));
  await openConsole(page);
  expect((await (await read).body()).length).toBeLessThan(20_000);
  const rows = page.getByRole("table", { name: "Sales" }).getByRole("link");
  const words = page.getByLabel("Name, number or id");
  for (const sought of ["633", "montreal", "2099-3-31", "corridor 2099/03/31"]) {
    await words.fill("");
    await expect(rows).toHaveCount(50);
    await words.fill(sought);
    await expect(rows).toHaveText([/Montréal/]);
  }
  await words.fill("");
  await page.getByLabel("Day of departure").fill(FIRST_DAY);
  await expect(rows).toHaveCount(7);
  await rows.first().click();
  await page.goBack();
  await expect(rows).toHaveCount(7);
});

test("the first hundred units of a large drop are counted", async ({ page, berth }) => {
  await berth.define("lamp", drop({ classes: [{ id: "brass", stock: 200_000, price: 100 }], limit_per_buyer: 0 }));
  for (let order = 0; order < 4; order++) await berth.buy("lamp", "buyer", { quantity: 20 });
  await berth.hold("lamp", "other", { quantity: 20 });
  await berth.operate("POST", "/sales/lamp/blocks", { quantity: 3 });
  await openConsole(page, "/sales/lamp");
  for (const [name, units] of Object.entries({ Confirmed: "80", Held: "20", Blocked: "3", Free: "199,897" })) {
    await expect(fact(page, name)).toHaveText(units);
  }
});

test("a drop with too many orders to count is never shown below what was counted", async ({ page, berth }) => {
  await berth.define("lamp", drop({ classes: [{ id: "brass", stock: 200_000, price: 100 }] }));
  await berth.buy("lamp", "buyer");
  await page.route("**/orders?limit=1000*", async (route) => {
    const { items } = await berth.operate<{ items: object[] }>("GET", "/sales/lamp/orders");
    await route.fulfill({ json: { items: Array(1000).fill(items[0]), next: "more" } });
  });
  await openConsole(page, "/sales/lamp");
  await expect(page.getByRole("table", { name: "Stock by class" })).toContainText("at least 5,000");
});

for (const failure of ["hangs", "fails"]) {
  test(`figures are marked as stale while the API ${failure}, under one banner`, async ({ page, berth }) => {
    await berth.define("lamp", drop());
    await openConsole(page, "/sales/lamp");
    await expect(fact(page, "Free")).toHaveText("5");
    const marks = page.getByText(/^Stale: as of \d\d:\d\d:\d\d$/);
    await expect(marks).toHaveCount(0);

    const hung: Route[] = [];
    let isDown = true;
    await page.route("**/v1/**", (route) => {
      if (!isDown) return route.continue();
      return failure === "fails" ? route.abort() : hung.push(route);
    });
    await expect(page.locator(".stale").getByRole("region", { name: "Stock" })).toBeVisible();
    await expect(page.getByRole("alert")).toHaveText([/The server is not answering/]);

    await berth.hold("lamp", "buyer");
    isDown = false;
    for (const route of hung) await route.continue();
    await expect(fact(page, "Free")).toHaveText("4");
    await expect(marks).toHaveCount(0);
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
}

test("a seat at the far end of a long train shows its details in view", async ({ page, berth }) => {
  const stops = Array.from({ length: 70 }, (_, index) => ({ name: `Stop ${index}` }));
  const classes = [{ id: "second", carriages: [{ name: "1", seats: 400 }], leg_fares: Array(69).fill(10) }];
  await berth.define("long", train({ stops, classes }));
  const { id } = await berth.buy("long", "buyer", { seats: [{ carriage: "1", seat: "400" }] });
  await openConsole(page, "/sales/long");
  const chart = page.getByRole("slider", { name: "Seat" });
  await chart.press("Home");
  await page.getByRole("heading", { name: "Seats by legs" }).evaluate((heading) => heading.scrollIntoView());
  await chart.evaluate((frame) => frame.scrollTo(frame.scrollWidth, 0));
  const box = (await chart.boundingBox()) ?? { x: 0, y: 0, width: 0 };
  await page.mouse.click(box.x + box.width - 3, box.y + 60);
  const details = page.getByRole("region", { name: "Chosen seat" });
  await expect(details).toContainText("Carriage 1, seat 400");
  await expect(details.getByRole("link", { name: id })).toBeInViewport({ ratio: 1 });
});

test("a clerk sees only what a clerk may do, and is refused nothing", async ({ page, berth }) => {
  await berth.define("night", train({ waitlist: true }));
  const { reference } = await berth.buy("night", "buyer");
  await signIn(page, "/console.html", "clerk");
  await expect(page.getByRole("navigation", { name: "Main" }).getByRole("link")).toHaveText(["Sales", "Gate"]);
  const refused: string[] = [];
  page.on("response", (response) => response.status() === 403 && refused.push(response.url()));

  await expect(page.getByRole("main").getByRole("link")).toHaveText(["Night line"]);
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(0);
  await page.getByRole("link", { name: "Night line" }).click();
  await expect(page.getByRole("navigation", { name: "This sale" }).getByRole("link")).toHaveText([
    "Overview",
    "Counter",
  ]);
  await expect(page.getByRole("table", { name: "On sale" })).toContainText("31");
  await expect(page.getByRole("main").getByRole("button")).toHaveText(["Export passengers", "Export orders"]);
  await page.getByRole("link", { name: reference }).click();
  await expect(button(page, "Refund…")).toBeVisible();
  await expect(page.getByRole("link", { name: "Erase the buyer" })).toBeHidden();

  await page.goto("/console.html#/ledger");
  await expect(page.getByRole("heading", { name: "Not for your role" })).toBeVisible();
  await page.goto("/console.html#/sales/night/edit");
  await expect(page.getByText("not for your role")).toBeVisible();
  expect(refused).toEqual([]);
});

test("an inspector gets the gate and nothing else", async ({ page }) => {
  await signIn(page, "/console.html", "inspector");
  await expect(page.getByRole("heading", { name: "Choose what to check" })).toBeVisible();
  await expect(page.getByRole("navigation", { name: "Main" }).getByRole("link")).toHaveText(["Gate"]);
  await expect(page.getByRole("searchbox", { name: "Search" })).toBeHidden();
  await page.goto("/console.html#/sales/night");
  await expect(page.getByRole("heading", { name: "Not for your role" })).toBeVisible();
});

test("the editor, the gate and its decoder are fetched only when they are opened", async ({ page, berth }) => {
  await berth.define("lamp", drop());
  const fetched: string[] = [];
  page.on("request", (request) => fetched.push(request.url()));
  const loaded = () => ["editor", "gate", "qr"].filter((name) => fetched.some((url) => url.match(`/${name}-\\w+.js`)));
  await openConsole(page, "/sales/lamp");
  await expect(fact(page, "Free")).toHaveText("5");
  expect(loaded()).toEqual([]);
  await page.getByRole("link", { name: "Edit" }).click();
  await expect(page.getByLabel("Price")).toBeVisible();
  await page.getByRole("link", { name: "Check tickets" }).click();
  await expect(page.getByLabel("Ticket code")).toBeVisible();
  expect(loaded()).toEqual(["editor", "gate"]);
  await button(page, "Scan with the camera").click();
  await expect.poll(loaded).toEqual(["editor", "gate", "qr"]);
});
