import type { Page } from "@playwright/test";
import { carriages, FIRST_DAY, train } from "../support/sales";
import { button, expectReservation, fact, openConsole, pay, SELL, scan, seat, signIn } from "../support/steps";
import { expect, test } from "../support/test";

test("a buyer finds a journey, names two passengers, chooses their seats and pays", async ({ page, berth }) => {
  await berth.define("night", train({ real_name: true }));
  await signIn(page, "/");
  await expect(page.getByLabel("Date")).toHaveValue(FIRST_DAY);
  await page.getByRole("combobox", { name: "From" }).click();
  await expect(page.getByRole("option")).toHaveCount(4);
  await page.keyboard.type("zur");
  await expect(page.getByRole("option")).toHaveCount(1);
  await page.getByRole("option", { name: "Zürich" }).click();
  await page.getByRole("combobox", { name: "To" }).fill("bu");
  await expect(page.getByRole("option")).toHaveCount(2);
  await page.getByRole("option", { name: "București" }).click();
  await button(page, "Find trains").click();

  // The browser is in London. Each time is the station's own, and the length allows for the change of zone.
  await expect(page.getByRole("listitem")).toContainText(/19:40 Zürich.*18 h 25 min.*15:05 București next day/);
  await page.getByRole("link", { name: "Second class €74.99 32 left" }).click();
  await button(page, "Add a passenger").click();
  const names = ["乘客甲", "راكب"];
  for (const [index, name] of names.entries()) {
    const passenger = page.getByRole("group", { name: `Passenger ${index + 1}` });
    await passenger.getByLabel("Name").fill(name);
    await passenger.getByLabel("ID or passport number").fill(`X1234567${index}`);
  }
  await page.getByRole("radio", { name: "Choose on the map" }).check();
  await page.getByRole("radio", { name: "Carriage 2" }).check();
  await seat(page, "3C").click();
  await expect(button(page, "Buy")).toBeDisabled();
  await seat(page, "3D").click();
  await button(page, "Buy").click();
  await pay(page);

  await page.getByRole("link", { name: "My tickets" }).click();
  await expect(page.getByRole("heading", { name: "My tickets" })).toBeVisible();
  const tickets = page.getByRole("article");
  await expect(fact(tickets, "Seat")).toHaveText(["3C", "3D"]);
  await expect(fact(tickets, "Carriage")).toHaveText(["2", "2"]);
  await expect(fact(tickets, "Passenger")).toHaveText(names);
  await expect(fact(tickets, "ID or passport number")).toHaveText(["…5670", "…5671"]);
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("X1234567");

  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  await expect(page.getByRole("navigation")).toBeHidden();
  await expect(page.getByRole("button")).toHaveCount(0);
  const [reservation] = await berth.reservations("buyer");
  expect(await scan(tickets.last())).toBe(reservation?.items[1]?.ticket);
});

test("two browsers race for the last seat, and one gets it", async ({ page, otherPage, berth }) => {
  await berth.define("night", train({ classes: carriages(1) }));
  const pages = [page, otherPage];
  // Neither request leaves until both are ready to.
  const waiting: (() => Promise<void>)[] = [];
  for (const [index, each] of pages.entries()) {
    await signIn(each, "/#/sales/night", `buyer-${index}`);
    await each.route(SELL, (route) => waiting.push(() => route.continue()), { times: 1 });
    await button(each, "Buy").click();
  }
  await expect.poll(() => waiting.length).toBe(2);
  await Promise.all(waiting.map((release) => release()));

  const outcomes = pages.map((each) => each.getByText(/^(Your reservation|Sold out\. .*)$/).innerText());
  expect((await Promise.all(outcomes)).sort()).toEqual([expect.stringMatching(/^Sold out/), "Your reservation"]);
  expect([...(await berth.reservations("buyer-0")), ...(await berth.reservations("buyer-1"))]).toHaveLength(1);
});

test("the map offers a seat that is sold for other legs, and notices when a chosen one goes", async ({
  page,
  berth,
}) => {
  await berth.define("night", train());
  const take = (name: string, from: number, to: number) =>
    berth.hold("night", "other", { from, to, seats: [{ carriage: "1", seat: name }] });
  await take("1A", 0, 1);
  await take("1B", 0, 2);
  await signIn(page, "/#/sales/night");
  await page.getByLabel("From").selectOption({ label: "Wien · Fri 6 Mar 23:45" });
  await expect(page.getByText("You ride 2 of 3 legs.")).toBeVisible();
  await page.getByRole("radio", { name: "Choose on the map" }).check();
  await expect(seat(page, "1A")).toHaveAccessibleName("1A, Window, Free for you, sold for other legs");
  await expect(seat(page, "1B")).toBeDisabled();

  await seat(page, "2A").click();
  await take("2A", 2, 3);
  await expect(page.getByText("Someone has taken a seat that you chose.")).toBeVisible();
  await seat(page, "1A").click();
  await button(page, "Buy").click();
  await expect(page.getByText("Carriage 1, seat 1A")).toBeVisible();
  await expect(button(page, "Pay €55.00")).toBeVisible();
});

test("a train with more seats than one page holds is whole in both pages", async ({ page, berth }) => {
  await berth.define("night", train({ classes: carriages(...Array(30).fill(80)) }));
  await signIn(page, "/#/sales/night");
  await page.getByRole("radio", { name: "Choose on the map" }).check();
  await page.getByRole("radio", { name: "Carriage 30 80 left" }).check();
  await seat(page, "20D").click();
  await button(page, "Buy").click();
  await expectReservation(page);

  await openConsole(page, "/sales/night");
  await expect(fact(page, "Free seat-legs")).toHaveText("7,197");
  await page.getByRole("radio", { name: "30 · second" }).check();
  await expect(page.getByRole("slider")).toHaveAttribute("aria-valuetext", "Seat 20D: Zürich to București, held");
});

test("a refund shows its fee first, and gives back only what was chosen", async ({ page, berth }) => {
  await berth.define("night", train({ refund_fee_percent: 15 }));
  const { id } = await berth.buy("night", "buyer", { to: 1, quantity: 2 });
  await signIn(page, `/#/reservations/${id}`);
  await button(page, "Refund…").click();
  const dialog = page.getByRole("dialog");
  for (const box of await dialog.getByRole("checkbox").all()) await box.check();
  // Rounded down for each ticket: twice 2.99, and not 5.99.
  await expect(fact(dialog, "Fee (15%)")).toHaveText("€5.98");
  await dialog.getByRole("checkbox").first().uncheck();
  expect(await berth.reservations("buyer")).toMatchObject([{ refunds: [] }]);
  await button(dialog, "Refund €17.00").dblclick();

  await expect(page.getByRole("status")).toContainText("€17.00");
  await expect(page.getByRole("article")).toHaveCount(1);
  const items = [{ refunded: false }, { refunded: true }];
  expect(await berth.reservations("buyer")).toMatchObject([{ items, refunds: [{ amount: 1700 }] }]);
});

test("a seat can be found, bought and paid for with the keyboard alone", async ({ page, berth }) => {
  await berth.define("night", train({ collect: ["email"] }));
  await signIn(page, "/");
  await expect(page.getByLabel("Date")).toHaveValue(FIRST_DAY);
  const tabTo = async (target: ReturnType<Page["locator"]>) => {
    const focused = () => target.evaluate((element) => element === document.activeElement);
    for (let presses = 0; presses < 20 && !(await focused()); presses++) await page.keyboard.press("Tab");
    await expect(target).toBeFocused();
  };
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  for (const [field, typed] of Object.entries({ From: "zrh", To: "w" })) {
    await tabTo(page.getByRole("combobox", { name: field }));
    await page.keyboard.type(typed);
    await expect(page.getByRole("option")).toHaveCount(1);
    await press("ArrowDown", "Enter");
  }
  await press("Enter");
  await tabTo(page.getByRole("link", { name: "Second class" }));
  await press("Enter");
  await tabTo(page.getByRole("radio", { name: "Any seat" }));
  await press("ArrowLeft");
  await tabTo(seat(page, "1A"));
  await press("ArrowRight", "ArrowDown", "ArrowDown", "Space");
  await tabTo(button(page, "Buy"));
  await press("Enter");
  await expectReservation(page);
  await expect(page.getByRole("main")).toBeFocused();
  await tabTo(page.getByLabel("Email"));
  await page.keyboard.type("buyer@example.com");
  await press("Enter");
  await page.waitForURL("**/dev/checkout/**");
  await tabTo(button(page, "Pay"));
  await press("Enter");
  await expect(page.getByRole("article")).toBeVisible();
  const bought = { state: "confirmed", to: { name: "Wien" }, items: [{ seat: "2C" }] };
  expect(await berth.reservations("buyer")).toMatchObject([bought]);
});

test.describe("with the demo sales", () => {
  test.use({ demo: true });

  test("a newcomer gets from the front page to a ticket", async ({ page }) => {
    await page.goto("/");
    await expect(page.locator(".drop img").first()).toHaveJSProperty("naturalWidth", 960);
    await page.getByRole("link", { name: "Coast Express", exact: true }).first().click();
    await button(page, "Sign in to buy").click();
    await page.getByLabel("Your name").fill("newcomer");
    await button(page.getByRole("dialog"), "Sign in").click();
    await button(page, "Buy").click();
    await pay(page);
    expect(await scan(page.getByRole("article"))).toBeTruthy();
  });
});
