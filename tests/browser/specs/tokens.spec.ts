// Renewing access tokens, and getting ones that the API can read.

import type { Page } from "@playwright/test";
import { en } from "../../../infra/site/web/shared/words/en";
import { type Deploy, test } from "../support/deploy";
import { API } from "../support/issuer";
import { drop, inSeconds } from "../support/sales";
import { button, expectReservation, hurryUntil, SELL } from "../support/steps";
import { expect } from "../support/test";

const MINUTE_MS = 60_000;

test.beforeEach(({ berth }) => berth.define("lamp", drop()));

async function signInAtLamp(page: Page, deploy: Deploy): Promise<void> {
  await page.goto(`${deploy.site}/#/sales/lamp`);
  await button(page, "Sign in to buy").click();
  await expect(button(page, "Sign out")).toBeVisible();
}

/** Holds the next sell request back until its token has run out. */
async function delayNextSell(page: Page, { issuer }: Deploy): Promise<void> {
  await page.route(
    SELL,
    async (route) => {
      const token = route.request().headers().authorization?.replace("Bearer ", "") ?? "";
      await expect(() => expect(issuer.verify(token)).rejects.toThrow('"exp"')).toPass({ intervals: [200] });
      await route.continue();
    },
    { times: 1 },
  );
}

test("a token that runs out in mid-purchase is replaced, and the purchase wins once", async ({
  page,
  berth,
  deploy,
  issuer,
}) => {
  issuer.tokenSeconds = 8;
  await signInAtLamp(page, deploy);
  await delayNextSell(page, deploy);
  await button(page, "Buy").click();
  await expectReservation(page);
  expect(deploy.refused).toContainEqual(expect.stringContaining("/sell/"));
  expect(await berth.reservations("buyer")).toHaveLength(1);
});

test("a token is renewed long before its end, with no request waiting for it", async ({ page, deploy, issuer }) => {
  await page.clock.install();
  await signInAtLamp(page, deploy);
  await page.clock.fastForward(55 * MINUTE_MS);
  await expect.poll(() => issuer.log).toEqual(["authorization_code", "refresh_token"]);
});

test("a renewal that would fall in an opening is made before it", async ({ page, berth, deploy, issuer }) => {
  // The usual time, 36 to 54 minutes from now, lies within this lottery or just before it.
  await berth.define("later", drop({ opens_at: inSeconds(37 * 60), spread_seconds: 14 * 60 }));
  await page.clock.install();
  await page.goto(`${deploy.site}/#/sales/later`);
  await button(page, "Sign in to buy").click();
  await expect(page.getByRole("timer").filter({ hasText: en.door.turnIn })).toBeVisible();
  await page.clock.fastForward(35 * MINUTE_MS);
  await expect.poll(() => issuer.log).toEqual(["authorization_code", "refresh_token"]);
});

for (const trouble of [
  { status: 429, body: { error: "too_many_requests" } },
  { status: 400, body: { error: "invalid_request" } },
  { status: 503, body: {} },
]) {
  test(`a renewal answered with ${trouble.status} is no sign-out`, async ({ page, berth, deploy, issuer }) => {
    await page.clock.install();
    await signInAtLamp(page, deploy);
    issuer.trouble = trouble;
    await page.clock.fastForward(61 * MINUTE_MS);
    await button(page, "Buy").click();
    await hurryUntil(page, page.getByText(en.refusals.renewal_failed).first());
    await expect(button(page, "Sign out")).toBeVisible();
    expect(issuer.log.length).toBeLessThan(30);

    issuer.trouble = undefined;
    await button(page, "Buy").click();
    await expectReservation(page);
    expect(await berth.reservations("buyer")).toHaveLength(1);
  });
}

test("while renewals are throttled the old token still buys", async ({ page, deploy, issuer }) => {
  await page.clock.install();
  await signInAtLamp(page, deploy);
  issuer.trouble = { status: 429, body: { error: "too_many_requests" } };
  await page.clock.fastForward(55 * MINUTE_MS);
  await expect.poll(() => issuer.log).toContain("trouble");
  await button(page, "Buy").click();
  await expectReservation(page);
});

test("a renewal refused with invalid_grant asks the buyer to sign in again", async ({ page, deploy, issuer }) => {
  await page.clock.install();
  await signInAtLamp(page, deploy);
  issuer.user = undefined;
  await page.clock.fastForward(55 * MINUTE_MS);
  await expect(page.getByRole("alert")).toHaveText(en.refusals.unauthenticated);
  await expect(button(page, "Sign in to buy")).toBeVisible();
});

for (const setting of ["audience", "resource"] as const) {
  test(`with "${setting}" set, the first token and the renewed one are for the API`, async ({
    page,
    deploy,
    issuer,
  }) => {
    issuer.needs = setting;
    deploy.settings = { audience: "", resource: "", [setting]: API };
    await page.clock.install();
    await signInAtLamp(page, deploy);
    await page.clock.fastForward(55 * MINUTE_MS);
    await expect.poll(() => issuer.log).toContain("refresh_token");
    await button(page, "Buy").click();
    await expectReservation(page);
    expect(deploy.refused).toEqual([]);
  });
}

for (const [form, change] of [
  ["is not a JWT", { needs: "audience" }],
  ["is encrypted", { encrypts: true }],
] as const) {
  test(`a token that ${form} signs no one in, and the setting is named`, async ({ page, deploy, issuer }) => {
    Object.assign(issuer, change);
    await page.goto(deploy.site);
    await button(page, "Sign in").click();
    await expect(page.getByRole("alert")).toContainText(new RegExp(`${form}.*OidcSignInAudience.*"resource"`));
    await page.reload();
    await expect(button(page, "Sign in")).toBeVisible();
  });
}

test("when the API refuses even a new token the page says why, and stops", async ({ page, deploy, issuer }) => {
  issuer.verify = () => Promise.reject(new Error("another audience"));
  await signInAtLamp(page, deploy);
  await expect(page.getByRole("alert")).toContainText(/refuses the issuer's new access token.*OidcSignInAudience/);
  await expect(button(page, "Sign out")).toBeVisible();
  expect(issuer.log).toEqual(["authorization_code", "refresh_token"]);
});
