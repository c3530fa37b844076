// Signing in as on a deployed site.

import { test } from "../support/deploy";
import { train } from "../support/sales";
import { button, expectReservation } from "../support/steps";
import { expect } from "../support/test";

test("a buyer signs in with PKCE, returns to the order they began, buys and signs out", async ({
  page,
  berth,
  deploy,
}) => {
  await berth.define("night", train());
  const address = `${deploy.site}/#/sales/night?from=1&to=2`;
  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.url()));
  await page.goto(address);
  await page.getByLabel("Name", { exact: true }).fill("Passenger one");
  expect(asked.filter((url) => url.includes("oidc") || url.startsWith(deploy.issuer.url))).toEqual([]);

  await button(page, "Sign in to buy").click();
  await expect(page.getByRole("banner")).toContainText("buyer@example.com");
  await expect(page).toHaveURL(address);
  await page.reload();
  await button(page, "Buy").click();
  await expectReservation(page);
  const items = [{ passenger: { name: "Passenger one" } }];
  expect(await berth.reservations("buyer")).toMatchObject([{ from: { name: "Wien" }, items }]);

  await button(page, "Sign out").click();
  await button(page, "Leave").click();
  await page.waitForURL(`${deploy.site}/`);
  await expect(button(page, "Sign in")).toBeVisible();
  expect(deploy.issuer.log).toEqual(["authorization_code", "logout"]);
  expect(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage]))).not.toContain("token");
});

test("a refusal from the issuer, or an answer that nobody asked for, signs no one in", async ({ page, deploy }) => {
  deploy.issuer.user = undefined;
  await page.goto(deploy.site);
  await button(page, "Sign in").click();
  await expect(page.getByRole("alert")).toContainText(/Signing in did not work.*access_denied/);

  await page.goto(`${deploy.site}/?code=stray&state=stray`);
  await expect(page.getByRole("alert")).toContainText("Signing in did not work");
  await expect(page).toHaveURL(`${deploy.site}/`);
  expect(deploy.issuer.log).toEqual([]);
});

test("the console turns a buyer away and lets an operator in", async ({ page, deploy }) => {
  await page.goto(`${deploy.site}/console.html`);
  await button(page.getByRole("main"), "Sign in").click();
  await expect(page.getByRole("heading", { name: "Not a member of staff" })).toBeVisible();

  await button(page, "Sign out").click();
  await button(page, "Leave").click();
  deploy.issuer.user = "operator";
  await page.waitForURL(`${deploy.site}/console.html`);
  await page.goto(`${deploy.site}/console.html#/refunds`);
  await button(page.getByRole("main"), "Sign in").click();
  await expect(page.getByText("No refunds are owed.")).toBeVisible();
});
