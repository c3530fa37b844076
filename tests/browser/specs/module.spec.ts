// /berth.js, as the example page uses it from another origin.

import { readFile } from "node:fs/promises";
import { listen } from "../support/loopback";
import { drop, inSeconds, sizes } from "../support/sales";
import { button, refusal, SELL } from "../support/steps";
import { test as base, expect } from "../support/test";

const EXAMPLE = `${import.meta.dirname}/../../../infra/site/example`;

interface Shop {
  url: string;
  /** Takes the place of the address that the example was written for. */
  berth: string;
}

const test = base.extend<{ shop: Shop }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  shop: async ({}, use) => {
    const shop = { url: "", berth: "" };
    const server = await listen(async (asked, answer) => {
      const [file, type] = asked.url === "/shop.js" ? ["shop.js", "text/javascript"] : ["index.html", "text/html"];
      const text = await readFile(`${EXAMPLE}/${file}`, "utf8");
      answer.writeHead(200, { "content-type": type }).end(text.replaceAll("http://127.0.0.1:8080", shop.berth));
    });
    shop.url = server.url;
    await use(shop);
    await server.close();
  },
  flags: ({ shop }, use) => use(["--cors-origin", shop.url]),
});

test.beforeEach(({ shop, berth, watch }) => {
  shop.berth = berth.url;
  watch.origins.add(shop.url);
});

test("a shop's page waits for the opening and its turn, buys, pays and comes back", async ({ page, berth, shop }) => {
  await berth.define("lamp", drop({ opens_at: inSeconds(600), spread_seconds: 3, challenge: "altcha" }));
  await page.goto(`${shop.url}/?sale=lamp`);
  await expect(page.getByRole("status")).toHaveText(/^turn: \d{3} s$/);
  await berth.operate("PATCH", "/sales/lamp", { opens_at: inSeconds(2) });
  await button(page, "Buy").click();
  await expect(page.getByRole("status")).toHaveText(/^Reserved for 1[78]\d\d s\.$/);

  // The provider is at its limit at first.
  const busy = refusal(503, "busy", { "access-control-allow-origin": shop.url });
  const inLine = { ...busy, json: { ...busy.json, in_line: true, expires_at: inSeconds(2000) } };
  await page.route("**/checkout", (route) => route.fulfill(inLine), { times: 1 });
  await button(page, "Pay").click();
  await expect(page.getByRole("status")).toContainText("in_line");
  await page.waitForURL("**/dev/checkout/**");
  await button(page, "Pay").click();

  await expect(page.getByRole("status")).toContainText("Thank you.");
  const [bought] = await berth.reservations("shopper");
  await expect(page).toHaveURL(`${shop.url}/?reservation=${bought?.id}`);
  await expect(page.getByRole("status")).toContainText(`Order ${bought?.reference}, code ${bought?.items[0]?.ticket}.`);
});

test("a double click, a lost answer and a reload win once, and a refusal has its code", async ({
  page,
  berth,
  shop,
}) => {
  await berth.define("lamp", drop({ limit_per_buyer: 0, classes: sizes({ brass: 2 }) }));
  await page.route(SELL, (route) => route.fetch(), { times: 1 });
  await page.goto(`${shop.url}/?sale=lamp`);
  await button(page, "Buy").dblclick();
  await expect.poll(() => berth.reservations("shopper")).toHaveLength(1);
  await page.reload();
  await expect(page.getByRole("status")).toContainText("Reserved for");
  expect(await berth.reservations("shopper")).toHaveLength(1);

  await berth.hold("lamp", "other");
  await page.reload();
  await button(page, "Buy").click();
  await expect(page.getByRole("status")).toHaveText("Sorry: sold_out");
});
