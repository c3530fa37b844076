// Every page, by axe's rules for WCAG 2.2 AA and good practice: wide and light, then narrow and dark.

import { check, SCREENS } from "../support/accessibility";
import { drop, FIRST_DAY, inSeconds, train } from "../support/sales";
import { button, signIn } from "../support/steps";
import { test } from "../support/test";

for (const [name, screen] of Object.entries(SCREENS)) {
  test.describe(`on a ${name}`, () => {
    test.use(screen);
    test.beforeEach(({ berth }) => berth.define("night", train({ refund_fee_percent: 10 })));

    test("the storefront is accessible", async ({ page, berth }) => {
      await berth.define("lamp", drop({ opens_at: inSeconds(3600), limit_per_buyer: 2, spread_seconds: 60 }));
      const paid = await berth.buy("night", "buyer", { to: 1, passengers: [{ name: "Passenger one" }] });
      const held = await berth.hold("night", "buyer");
      await signIn(page, "/");
      await page.getByRole("combobox", { name: "From" }).fill("bu");
      await check(page, "Budapest");
      const pages = {
        [`/journeys?from=Wien&to=Budapest&date=${FIRST_DAY}`]: "Second class",
        "/sales/lamp": "5 left",
        [`/reservations/${held.id}`]: "Cancel reservation",
        "/reservations": "Passenger one",
        "/sales/night?from=1": "31 left",
      };
      for (const [route, text] of Object.entries(pages)) {
        await page.goto(`/#${route}`);
        await check(page, text);
      }
      await page.getByRole("radio", { name: "Choose on the map" }).check();
      await check(page, "0 of 1 chosen");
      await page.goto(`/#/reservations/${paid.id}`);
      await check(page, "All done.");
      await button(page, "Refund…").click();
      await check(page, "You get back");
    });
  });
}
