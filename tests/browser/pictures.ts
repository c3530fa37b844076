// Takes the storefront's pictures in docs/images from the demo sales: BERTH_PICTURES=1 tests/browser/run

import type { Locator } from "@playwright/test";
import type { Page as List, Sale } from "../../infra/site/web/shared/api/types";
import { fill, framed, HEIGHT, saveRow } from "./support/pictures";
import { button, pay, signIn } from "./support/steps";
import { expect, test } from "./support/test";

test.use({ demo: true });

function scrollTo(target: Locator): Promise<void> {
  return target.evaluate((element) => {
    element.scrollIntoView();
    scrollBy(0, -32);
  });
}

test("the storefront", async ({ page, otherPage, berth }) => {
  const { items } = await berth.call<List<Sale>>("GET", "/v1/sales?kind=train");
  const [coast = "", capital = ""] = ["coast", "g101"].map((name) => items.find(({ id }) => id.startsWith(name))?.id);
  await fill(berth, coast);
  await berth.command("rush", capital, "--buyers", "150", "--concurrency", "4", "--seed", "1");

  await page.setViewportSize({ width: 1000, height: HEIGHT });
  await signIn(page, "/");
  await expect(page.getByText(/\d+ left/)).toHaveCount(2);
  const windows = [await framed(page)];

  await page.setViewportSize({ width: 394, height: HEIGHT });
  await page.goto(`/#/sales/${capital}?from=0&to=1`);
  await page.getByRole("radio", { name: "Choose on the map" }).check();
  await button(page, /, Free/)
    .nth(3)
    .click();
  await button(page, "中文").click();
  await scrollTo(page.getByRole("heading", { name: "座位" }));
  windows.push(await framed(page));

  await saveRow(otherPage, windows, "storefront.png");
});

test("a journey", async ({ page, otherPage, berth }) => {
  const { items } = await berth.call<List<Sale>>("GET", "/v1/sales?kind=train");
  const coast = items.find(({ id }) => id.startsWith("coast"))?.id ?? "";

  await page.setViewportSize({ width: 394, height: HEIGHT });
  await signIn(page, `/#/journeys?from=Northgate&to=Gull Island&date=${coast.replace("coast-", "")}`);
  const connection = page.getByRole("link", { name: "With one change" });
  await connection.scrollIntoViewIfNeeded();
  const windows = [await framed(page)];

  await connection.click();
  await page.getByRole("radio", { name: "Saver" }).check();
  await scrollTo(page.getByRole("heading", { name: "Class" }).first());
  windows.push(await framed(page));

  await button(page, "Buy").click();
  await pay(page);
  await berth.command("sale", "delay", coast, "--minutes", "40");
  await expect.poll(() => berth.reservations("buyer")).toMatchObject([{ disrupted: true }]);
  await page.reload();
  await expect(page.getByRole("article").first()).toContainText("Coast Express");
  await scrollTo(page.getByRole("heading", { name: "Your reservation" }));
  windows.push(await framed(page));

  await saveRow(otherPage, windows, "journey.png");
});
