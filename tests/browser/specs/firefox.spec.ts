// The main purchase in a stock Firefox, which Playwright drives over WebDriver BiDi.
// From 1.65 on, Playwright sends `emulation.setMediaFeaturesOverride`, which Firefox 153 ESR does not know. So it is kept at 1.64.

import { FIRST_DAY, train } from "../support/sales";
import { button, fact, pay, seat, signIn } from "../support/steps";
import { expect, test } from "../support/test";

test.use({
  browserName: "firefox",
  channel: "moz-firefox",
  launchOptions: {
    executablePath: process.env.FIREFOX,
    // No name resolves, so the browser cannot reach beyond the server that the test starts.
    firefoxUserPrefs: { "network.dns.disabled": true },
  },
});

test("in Firefox a buyer finds a train, passes the challenge, chooses a seat and pays", async ({ page, berth }) => {
  await berth.define("night", train({ challenge: "altcha", collect: ["email"] }));
  await signIn(page, "/");
  expect(await page.evaluate(() => navigator.userAgent)).toContain("Firefox/");
  await expect(page.getByLabel("Date")).toHaveValue(FIRST_DAY);
  await page.getByRole("combobox", { name: "From" }).fill("zur");
  await page.getByRole("option", { name: "Zürich" }).click();
  await page.getByRole("combobox", { name: "To" }).fill("wie");
  await page.getByRole("option", { name: "Wien" }).click();
  await button(page, "Find trains").click();
  await page.getByRole("link", { name: "Second class" }).click();

  await page.getByLabel("Name", { exact: true }).fill("Passenger one");
  await page.getByRole("radio", { name: "Choose on the map" }).check();
  await seat(page, "2C").click();
  await button(page, "Buy").click();
  await page.getByLabel("Email").fill("buyer@example.com");
  await pay(page);

  const ticket = page.getByRole("article");
  await expect(fact(ticket, "Seat")).toHaveText("2C");
  const [reservation] = await berth.reservations("buyer");
  // It is not scanned here: for a screenshot in Firefox, Playwright adds an inline style that the site's policy forbids.
  await expect(ticket.getByRole("img")).toBeVisible();
  await expect(ticket).toContainText(reservation?.items[0]?.ticket ?? "a code");
});
