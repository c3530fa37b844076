// How the pages arrive: their weight, their caching and their policy.

import { gzipSync } from "node:zlib";
import type { Response } from "@playwright/test";
import { drop, train } from "../support/sales";
import { expect, test } from "../support/test";

const BUDGET_BYTES = 58_000;

test("the storefront's first load is within its budget, and its assets are cached for good", async ({
  page,
  berth,
}) => {
  await berth.define("lamp", drop());
  await berth.define("night", train());
  const responses: Response[] = [];
  page.on("response", (response) => responses.push(response));
  await page.goto("/");
  await expect(page.getByRole("main")).toContainText(/5 left.*Night line/);

  const sizes = await Promise.all(responses.map(async (response) => gzipSync(await response.body()).length));
  const total = sizes.reduce((sum, size) => sum + size);
  console.log(`first load: ${total} bytes gzipped, in ${sizes.length} answers`);
  expect(total).toBeLessThan(BUDGET_BYTES);

  const assets = responses.filter((response) => /\.(js|css)$/.test(response.url()));
  expect(assets.length).toBeGreaterThan(1);
  for (const asset of assets) {
    expect(asset.url()).toMatch(/\/assets\/.*-[A-Z0-9]{8}\./);
    // A folder served from disk is being edited, so nothing of it is cached.
    expect(asset.headers()["cache-control"]).toContain(process.env.BERTH_SITE ? "no-cache" : "immutable");
  }
});

for (const address of ["/", "/console"]) {
  test(`the policy of ${address} allows only the site's own files and sales' pictures, and is enforced`, async ({
    page,
    watch,
  }) => {
    const policy = (await page.goto(address))?.headers()["content-security-policy"] ?? "";
    const directives = Object.fromEntries(policy.split("; ").map((directive) => directive.split(/ (.*)/, 2)));
    expect(directives).toMatchObject({ "default-src": "'none'", "base-uri": "'none'", "frame-ancestors": "'none'" });
    const { "img-src": pictures, ...others } = directives;
    expect(pictures).toBe("'self' https:");
    expect(new Set(Object.values(others))).toEqual(new Set(["'none'", "'self'", "'script'"]));

    // This is also the control for the watch that every test keeps.
    await expect(page.evaluate(() => document.body.insertAdjacentHTML("beforeend", "<p>"))).rejects.toThrow(
      "TrustedHTML",
    );
    await page.evaluate(() => document.body.setAttribute("style", "color: red"));
    await expect.poll(() => watch.faults).toEqual(["policy: require-trusted-types-for", "policy: style-src-attr"]);
    watch.faults.length = 0;
  });
}

test("an address that leads nowhere says so", async ({ page }) => {
  for (const route of ["/elsewhere", "/journeys?from=a&to=b&date=2099-13-45", "/%E0%A4%A"]) {
    await page.goto(`/#${route}`);
    await page.getByRole("link", { name: "Go to the front page" }).click();
    await expect(page.getByText("Nothing is on sale at the moment.")).toBeVisible();
  }
  await page.goto("/#/sales/unknown");
  await expect(page.getByRole("alert")).toContainText("We could not find that.");
});
