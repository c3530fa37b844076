// Every page and dialog of the console and the gate: wide and light, then narrow and dark.

import type { Page } from "@playwright/test";
import { check, SCREENS } from "../support/accessibility";
import { train } from "../support/sales";
import { button, openConsole } from "../support/steps";
import { test } from "../support/test";

/** Each route, with a text that shows once it is drawn, and then each dialog's button and text. */
type Tour = Record<string, [string, Record<string, string>?]>;

async function walk(page: Page, tour: Tour): Promise<void> {
  for (const [route, [text, dialogs = {}]] of Object.entries(tour)) {
    await page.goto(`/console.html#${route}`);
    await check(page, text);
    for (const [opener, inside] of Object.entries(dialogs)) {
      await button(page, opener).click();
      await check(page, inside);
      await button(page, "Go back").click();
    }
  }
}

for (const [name, screen] of Object.entries(SCREENS)) {
  test.describe(`on a ${name}`, () => {
    test.use(screen);
    test.beforeEach(async ({ page, berth }) => {
      await berth.define("night", train({ waitlist: true, signed_tickets: true }));
      await openConsole(page);
    });

    test("a sale's pages are accessible", async ({ page, berth }) => {
      await berth.buy("night", "buyer", { quantity: 2 });
      await berth.operate("POST", "/sales/night/blocks", { quantity: 2, note: "Crew" });
      await walk(page, {
        "/": ["Night line"],
        "/new": ["Class id"],
        "/sales/night/counter": ["Sell for"],
        "/sales/night/edit": ["Base fare", { "Preview the change": "Nothing would change" }],
        "/sales/night/blocks": ["Crew", { "Block seats…": "Pick up to" }],
        "/sales/night/waiting": ["Nobody is waiting"],
        "/sales/night/takings": ["As a table"],
        "/sales/night/disruptions": [
          "Carriages",
          {
            "Delay…": "Added to any",
            "Add a carriage…": "It is on sale at once",
            "Withdraw carriage 1": "go off sale",
            "Cancel the sale…": "This ends",
          },
        ],
      });
      await page.goto("/console.html#/sales/night");
      await button(page, "Run the audit").click();
      await check(page, "no damage");
    });

    test("the back office and the gate are accessible", async ({ page, berth }) => {
      const passengers = [{ name: "Ann" }, { name: "Bo" }];
      const { id, items } = await berth.buy("night", "buyer", { passengers, contact: { email: "ann@example.com" } });
      await berth.operate("POST", `/reservations/${id}/refund`, { items: [0] });
      const held = await berth.hold("night", "other");
      await berth.operate("PUT", "/webhooks/shop", { url: `${berth.url}/nowhere` });
      await walk(page, {
        "/search?q=buyer": ["2 × second"],
        [`/reservations/${id}`]: [
          "History",
          {
            "Refund…": "No fee is kept",
            "Refund an amount…": "is still kept",
            "Reseat…": "Pick up to",
            "Change passengers…": "gets a new ticket",
            "Change the contact…": "Postal code",
          },
        ],
        [`/reservations/${id}/tickets`]: ["Carriage and seat"],
        [`/reservations/${held.id}`]: [
          "Held until",
          { "Record a payment…": "Receipt number", "Cancel the hold…": "back on sale at once" },
        ],
        "/refunds": ["Settle…", { "Settle…": "This moves no money" }],
        "/ledger": ["Entries"],
        "/webhooks": ["Send a test", { "Add a webhook…": "A public https address" }],
        "/erasure?buyer=buyer": ["Reservations of", { "Erase…": "This erases" }],
        "/gate": ["None found"],
        "/gate/night": ["Ready"],
      });
      for (const said of ["Admit", "Already used"]) {
        await page.getByLabel("Ticket code").fill(items[1]?.signed_ticket ?? "");
        await page.keyboard.press("Enter");
        await check(page, said);
      }
      await button(page, "Download the list").click();
      await check(page, "This device has the list");
      await page.context().setOffline(true);
      await page.getByLabel("Ticket code").fill("unheard of");
      await page.keyboard.press("Enter");
      await check(page, "Not on the list");
    });
  });
}
