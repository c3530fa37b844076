// A signed ticket is over ten times as long as a plain one, and its QR code must still be read off a small phone.

import { train } from "../support/sales";
import { scan, signIn } from "../support/steps";
import { expect, test } from "../support/test";

/** With the QR version that docs/site.md gives for each. */
const TICKETS = [
  { length: "usual", sale: "night-2099-03-06", classId: "second", carriage: "12", version: 13 },
  // The longest ids that a sale takes, and the longest name of a carriage in a script of three bytes a character.
  { length: "longest", sale: "s".repeat(64), classId: "c".repeat(64), carriage: "车".repeat(32), version: 19 },
];

const SCREENS = {
  "a small phone": { viewport: { width: 320, height: 568 }, deviceScaleFactor: 2 },
  "a plain monitor": { viewport: { width: 1280, height: 720 }, deviceScaleFactor: 1 },
};

for (const [screen, options] of Object.entries(SCREENS)) {
  test.describe(`on ${screen}`, () => {
    test.use(options);

    for (const { length, sale, classId, carriage, version } of TICKETS) {
      test(`the ${length} signed ticket scans, and is admitted`, async ({ page, berth }) => {
        const carriages = [{ name: carriage, seats: 100, layout: "AB_CD" }];
        const classes = [{ id: classId, carriages, leg_fares: [1999, 3000, 2500] }];
        await berth.define(sale, train({ classes, signed_tickets: true }));
        const { id, items } = await berth.buy(sale, "buyer", { seats: [{ carriage, seat: "25D" }] });

        await signIn(page, `/#/reservations/${id}`);
        const ticket = page.getByRole("article");
        await expect(ticket.getByRole("code")).toHaveText(items[0]?.ticket ?? "a code");
        // A version has 17 + 4 × its number of modules to a side, and the quiet zone adds eight.
        const side = 17 + 4 * version + 8;
        await expect(ticket.getByRole("img")).toHaveAttribute("viewBox", `0 0 ${side} ${side}`);
        await expect(page.locator("html")).toHaveJSProperty("scrollWidth", options.viewport.width);

        const scanned = await scan(ticket);
        expect(scanned).toBe(items[0]?.signed_ticket ?? "a signed ticket");
        const checkIn = await berth.operate("POST", `/sales/${sale}/check-ins`, { ticket: scanned });
        expect(checkIn).toMatchObject({ result: "admitted" });
      });
    }
  });
}
