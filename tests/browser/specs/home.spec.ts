// The front page, and the first sight of a sale.

import { en } from "../../../infra/site/web/shared/words/en";
import { carriages, drop, inSeconds, sizes, stopsFrom, train } from "../support/sales";
import { button, fact, pay, signIn } from "../support/steps";
import { expect, test } from "../support/test";

const DAY = 86_400;

test("of twenty drops the next to open comes first, in view, and follows a postponement", async ({ page, berth }) => {
  await page.setViewportSize({ width: 375, height: 667 });
  for (let n = 10; n < 28; n++) await berth.define(`drop-${n}`, drop({ opens_at: inSeconds(-DAY + n) }));
  await berth.define("drop-28", drop({ name: "Later", opens_at: inSeconds(7200) }));
  await berth.define("drop-29", drop({ name: "Sooner", opens_at: inSeconds(600) }));
  await page.goto("/");
  const cards = page.getByRole("listitem");
  await expect(cards.first()).toContainText(/Opens in (10:00|09:\d\d)Sooner/);
  await expect(cards.first()).toBeInViewport();

  await berth.operate("PATCH", "/sales/drop-29", { opens_at: inSeconds(3 * 3600) });
  await expect(cards.first()).toContainText("Later");
  await expect(cards.nth(1)).toContainText(/Opens in (3:00:00|2:5\d:\d\d)Sooner/);

  // Where the search for trains fills the screen, the next drop stands above it.
  await berth.define("night", train());
  await page.reload();
  await expect(button(page, "Find trains")).toBeVisible();
  await expect(page.getByRole("link", { name: "Later" }).first()).toBeInViewport();
});

test("of a timetable that began last week, the next trains are shown", async ({ page, berth }) => {
  const run = (id: string, name: string, seconds: number) =>
    berth.define(id, train({ name, stops: stopsFrom(seconds), classes: carriages(1), opens_at: inSeconds(-9 * DAY) }));
  await Promise.all(Array.from({ length: 102 }, (_, n) => run(`a-${n}`, "Gone", -DAY * (2 + (n % 6)))));
  await run("x", "Third", 2 * DAY);
  await run("y", "First", 600);
  await run("z", "Second", DAY);
  await page.goto("/");
  await expect(page.getByRole("heading", { level: 3 })).toHaveText(["First", "Second", "Third"]);
});

test("a train that has left its first stop says so, and no stop changes by itself", async ({ page, berth }) => {
  await berth.define("night", train({ stops: stopsFrom(-600) }));
  await page.clock.install();
  await signIn(page, "/");
  await page.getByRole("link", { name: "Night line" }).click();
  await expect(page.getByText("This train has already left Basel. The next stop to board at is Olten.")).toBeVisible();

  await page.goto("/#/");
  await page.goto("/#/sales/night");
  await expect(page.getByLabel("From")).toHaveValue("1");
  await page.clock.fastForward("01:00:00");
  await expect(page.getByRole("status")).toHaveText(en.sale.departed);
  await expect(page.getByLabel("From")).toHaveValue("1");
  await expect(button(page, "Buy")).toBeDisabled();
});

test("shoes start at a size that is in stock, fit their prices, and are never tickets", async ({ page, berth }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  const classes = sizes({ 40: 1, 42: 1, 44: 3 }, 1_299_900_000);
  await berth.define("shoes", drop({ name: "Runners", currency: "IDR", classes, refundable: true }));
  await berth.hold("shoes", "other", { class: "40" });
  await signIn(page, "/#/sales/shoes");
  await expect(page.getByRole("radio", { name: /^42 IDR.12,999,000 1 left$/ })).toBeChecked();
  for (const width of [320, 1280]) {
    await page.setViewportSize({ width, height: 640 });
    const spills = (prices: Element[]) =>
      prices.filter((price) => price.scrollWidth > price.clientWidth || price.clientHeight > 40).length;
    expect(await page.locator(".offers .price").evaluateAll(spills)).toBe(0);
  }

  // The size that the page chose stays chosen when it sells out.
  await berth.hold("shoes", "another", { class: "42" });
  await expect(page.getByRole("radio", { name: /^42 .*Sold out/ })).toBeChecked();
  await button(page, "Choose 44 instead").click();
  await button(page, "Buy").click();
  await pay(page);
  await expect(page.getByRole("img", { name: "Item code" })).toBeVisible();
  await button(page, "Refund…").click();
  await expect(page.getByRole("dialog")).toContainText("Items to give back");
  await expect(page.locator("body")).not.toContainText(/ticket/i);
});

test("a sale shows its picture and description, and does without a picture that is missing", async ({
  page,
  berth,
  watch,
}) => {
  // The browser answers for this host itself.
  watch.origins.add("https://pictures.example");
  const body = '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="32"/>';
  await page.route("https://pictures.example/*", (route) =>
    route.fulfill(
      route.request().url().endsWith("lamp.svg") ? { contentType: "image/svg+xml", body } : { status: 404 },
    ),
  );
  const description = "Brass.\n<b>Heavy.</b>";
  const classes = [{ id: "b", name: "Polished brass", stock: 5, price: 4990 }];
  await berth.define("lamp", drop({ description, classes, image_url: "https://pictures.example/lamp.svg" }));
  await page.goto("/#/sales/lamp");
  await expect(page.locator("main img")).toHaveJSProperty("naturalWidth", 64);
  expect(await page.getByText("Brass.").innerText()).toBe(description);
  await expect(fact(page, "Option")).toHaveText("Polished brass");
  await expect(page.getByRole("main").getByRole("button")).toHaveCount(1);

  await berth.operate("PATCH", "/sales/lamp", { image_url: "https://pictures.example/gone.svg" });
  await expect(page.locator("main img")).toHaveCount(0);
});

test("a link to a stop that is no longer served says so", async ({ page, berth }) => {
  const stops = stopsFrom(600).map((stop, index) => ({ ...stop, board: index !== 1 }));
  await berth.define("night", train({ stops }));
  await page.goto("/#/sales/night?from=1");
  await expect(page.getByText(en.sale.unserved("Olten"))).toBeVisible();
});
