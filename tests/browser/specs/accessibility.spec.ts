// Every page, by axe's rules for WCAG 2.2 AA and good practice: wide and light, then narrow and dark.

import type { Page } from "@playwright/test";
import { check, SCREENS } from "../support/accessibility";
import { carriages, drop, FIRST_DAY, inSeconds, run, sizes, train } from "../support/sales";
import { button, signIn } from "../support/steps";
import { expect, test } from "../support/test";

/** `pages` has each route, and a text that shows once it has loaded. */
async function checkEach(page: Page, pages: Record<string, string>): Promise<void> {
  for (const [route, text] of Object.entries(pages)) {
    await page.goto(`/#${route}`);
    await check(page, text);
  }
}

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
      await checkEach(page, {
        [`/journeys?from=Wien&to=Budapest&date=${FIRST_DAY}`]: "Second class",
        "/sales/lamp": "5 left",
        [`/reservations/${held.id}`]: "Cancel reservation",
        "/reservations": "Passenger one",
        "/sales/night?from=1": "31 left",
      });
      await page.getByRole("radio", { name: "Choose on the map" }).check();
      await check(page, "0 of 1 chosen");
      await page.goto(`/#/reservations/${paid.id}`);
      await check(page, "All done.");
      await button(page, "Refund…").click();
      await check(page, "You get back");
    });

    test("fares, connections, seat changes and exchanges are accessible", async ({ page, berth }) => {
      const offers = [{ id: "saver", name: "Saver", percent: 60, quota: 2, refundable: false }];
      const passenger_types = [{ id: "child", name: "Child", percent: 50 }];
      const classes = [{ ...carriages(8)[0], leg_fares: [2000], offers }];
      await berth.define(
        "main",
        run("Main line", ["Basel", "08:00"], ["Bern", "09:00"], 0, { classes, passenger_types }),
      );
      await berth.define("branch", run("Branch line", ["Bern", "09:25"], ["Thun", "10:00"], 900));
      await berth.define("full", train({ classes: carriages(2) }));
      await berth.hold("full", "other", { to: 1, seats: [{ carriage: "1", seat: "1A" }] });
      await berth.hold("full", "other", { from: 1, seats: [{ carriage: "1", seat: "1B" }] });
      const both = await berth.buy("main", "buyer", { then: [{ url: await berth.sellUrl("branch", "buyer") }] });
      await signIn(page, "/");
      await checkEach(page, {
        [`/journeys?from=Basel&to=Thun&date=${FIRST_DAY}`]: "With one change",
        [`/journeys?from=Basel&to=Nowhere&date=${FIRST_DAY}`]: "We know no station",
        "/sales/main?then=branch": "Saver",
        [`/sales/main?replaces=${both.id}`]: "Keep this train",
        "/sales/full": "Change seats once on the way",
      });

      const moving = await berth.buy("full", "buyer", { seat_changes: 1 });
      await berth.command("sale", "delay", "full", "--minutes", "90");
      await expect.poll(() => berth.reservations("buyer")).toContainEqual(expect.objectContaining({ disrupted: true }));
      await checkEach(page, { [`/reservations/${moving.id}`]: "From Wien" });
      // A new tab has no session, and shows what the device has kept.
      await checkEach(await page.context().newPage(), { "/reservations": "Remove from this device" });
    });

    test("the waiting list, the address, the checkout and signing in are accessible", async ({ page, berth }) => {
      const terms = { classes: sizes({ brass: 1 }), waitlist: true, collect: ["email", "phone", "address"] };
      await berth.define("lamp", drop({ ...terms, description: "Made of brass." }));
      const taken = await berth.hold("lamp", "other");
      await page.goto("/#/sales/lamp");
      await button(page, "Sign in to buy").click();
      await check(page, "Your name");
      await page.getByLabel("Your name").fill("buyer");
      await page.keyboard.press("Enter");
      await check(page, "Join the waiting list");
      await button(page, "Join the waiting list").click();
      await check(page, "Your place in line");
      await berth.call("POST", `/v1/reservations/${taken.id}/cancel`, undefined, "other");
      await check(page, "Your turn came");
      await page.getByRole("link", { name: "Go to your reservation" }).click();
      await check(page, "Town or city");
      await checkEach(page, { "/sales/lamp": "You already have a reservation", "/elsewhere": "There is no such page" });

      const { id } = await berth.hold("night", "buyer");
      await page.goto(`/#/reservations/${id}`);
      await button(page, /^Pay /).click();
      await page.waitForURL("**/dev/checkout/**");
      await check(page, "Pay");
    });
  });
}
