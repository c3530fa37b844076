// What buyers and operators see of a sale that is changed, cancelled or deleted.

import type { Page } from "@playwright/test";
import { en } from "../../../infra/site/web/shared/words/en";
import { zh } from "../../../infra/site/web/shared/words/zh";
import type { Berth } from "../support/berth";
import { carriages, drop, inSeconds, train } from "../support/sales";
import { button, fact, openConsole, signIn } from "../support/steps";
import { expect, test } from "../support/test";

function priced(price: number): object {
  return { classes: [{ id: "brass", stock: 5, price }] };
}

function stops(departsIn: number, arrivesIn: number): object {
  return {
    stops: [
      { name: "Basel", departs_at: inSeconds(departsIn) },
      { name: "Olten" },
      { name: "Bern" },
      { name: "Thun", arrives_at: inSeconds(arrivesIn) },
    ],
  };
}

/** A ticket that is not refundable, for a train that has now left and will arrive two hours late. */
async function disruptedTicket(berth: Berth): Promise<string> {
  await berth.define("night", train({ ...stops(600, 3600), refundable: false, refund_fee_percent: 20 }));
  const { id } = await berth.buy("night", "buyer");
  await berth.operate("PATCH", "/sales/night", stops(-60, 3 * 3600));
  await expect.poll(async () => (await berth.reservations("buyer"))[0]?.disrupted).toBe(true);
  return id;
}

for (const [language, words] of Object.entries({ English: en, Chinese: zh })) {
  const open = async (page: Page, address: string) => {
    await signIn(page, address);
    if (words === zh) await button(page, "中文").click();
  };

  test(`a buyer who was shown an old price buys nothing, and sees the new one, in ${language}`, async ({
    page,
    berth,
  }) => {
    await berth.define("lamp", drop());
    await page.clock.install();
    await open(page, "/#/sales/lamp");
    await expect(fact(page, words.sale.total)).toContainText("49.90");
    // The page's polling stops with its clock, so only the refusal can make it read the sale again.
    await page.clock.pauseAt(Date.now() + 60_000);
    await page.route(
      "**/sell/*",
      async (route) => {
        await berth.operate("PATCH", "/sales/lamp", { ...priced(5990), name: "Dearer lamp" });
        await new Promise((wake) => setTimeout(wake, 2500));
        await route.continue();
      },
      { times: 1 },
    );
    await button(page, words.buy.button).click();
    await expect(page.getByRole("alert")).toHaveText(words.refusals.price_changed);
    expect(await berth.reservations("buyer")).toEqual([]);

    // Long enough for a frame, and too short for a poll.
    await page.clock.runFor(200);
    await expect(fact(page, words.sale.total)).toContainText("59.90");
    await expect(page.getByRole("heading", { name: "Dearer lamp" })).toBeVisible();
    await page.clock.resume();
    await button(page, words.buy.button).click();
    await expect(page.getByRole("heading", { name: words.reservation.title })).toBeVisible();
    expect(await berth.reservations("buyer")).toMatchObject([{ amount: 5990 }]);
  });

  test(`an open sale says that it was cancelled and why, then that it is gone, in ${language}`, async ({
    page,
    berth,
  }) => {
    await berth.define("lamp", drop());
    await open(page, "/#/sales/lamp");
    await expect(button(page, words.buy.button)).toBeEnabled();
    const job = await berth.operate<{ id: string }>("POST", "/sales/lamp/cancel", { reason: "Lost at sea" });
    await expect(page.getByRole("status")).toHaveText(words.refusals.cancelled);
    await expect(page.getByText(`${words.sale.cancelReason} Lost at sea`)).toBeVisible();
    await expect(button(page, words.buy.button)).toBeDisabled();

    await expect.poll(() => berth.operate("GET", `/jobs/${job.id}`)).toMatchObject({ state: "done" });
    await berth.operate("DELETE", "/sales/lamp");
    await expect(page.getByRole("heading", { name: words.sale.removed })).toBeVisible();
    await expect(button(page, words.buy.button)).toBeHidden();
  });

  test(`a disrupted ticket is refunded with no fee, against its terms, in ${language}`, async ({ page, berth }) => {
    await disruptedTicket(berth);
    await open(page, "/#/reservations");
    await expect(page.getByText(words.tickets.disrupted)).toBeVisible();
    await page.getByRole("link", { name: "Night line" }).click();
    await button(page, words.journeys.refundFree).click();
    await button(page.getByRole("dialog"), /74\.99/).click();
    await expect(page.getByRole("status")).toContainText(words.journeys.refunded);
    await expect(page.getByText(words.tickets.disrupted)).toBeHidden();
    expect(await berth.reservations("buyer")).toMatchObject([{ refunds: [{ amount: 7499 }] }]);
  });
}

test("the refund with no fee is offered only until its time", async ({ page, berth }) => {
  const id = await disruptedTicket(berth);
  await page.clock.install();
  await signIn(page, `/#/reservations/${id}`);
  await expect(page.getByRole("status")).toContainText("You can refund it with no fee until");
  await page.clock.fastForward("28:00:00");
  await expect(button(page, /^Refund/)).toBeHidden();
  await expect(page.getByRole("status")).not.toContainText("no fee");
});

test("an open order follows a new carriage, a withdrawn one and a lower limit", async ({ page, berth }) => {
  await berth.define("night", train({ classes: carriages(4), limit_per_buyer: 4 }));
  await signIn(page, "/#/sales/night");
  await button(page, "Add a passenger").click();
  await page.getByRole("radio", { name: "Choose on the map" }).check();
  await expect(page.getByText("0 of 2 chosen")).toBeVisible();

  const cars = [
    { name: "1", seats: 4, layout: "AB_CD", withdrawn: true },
    { name: "2", seats: 8, layout: "AB_CD" },
  ];
  const classes = [{ ...carriages()[0], carriages: cars }];
  await berth.operate("PATCH", "/sales/night", { classes, limit_per_buyer: 1 });
  await expect(page.getByRole("radio", { name: "Carriage 1 0 left" })).toBeVisible();
  await expect(page.getByRole("radio", { name: "Carriage 2 8 left" })).toBeVisible();
  await page.getByRole("radio", { name: "Any seat" }).check();
  await button(page, "Buy").click();
  await expect.poll(() => berth.reservations("buyer")).toMatchObject([{ items: [{ carriage: "2" }] }]);
});

test("a hold that is open when its sale is cancelled says why it ended", async ({ page, berth }) => {
  await berth.define("lamp", drop());
  const { id } = await berth.hold("lamp", "buyer");
  await signIn(page, `/#/reservations/${id}`);
  await expect(page.getByRole("heading", { name: "Signal lamp" })).toBeVisible();
  await berth.operate("POST", "/sales/lamp/cancel", { reason: "Lost at sea" });
  await expect(page.getByRole("status")).toContainText("This sale was cancelled.");
  await expect(page.getByRole("status")).toContainText("Lost at sea");
});

test("the console shows the warnings about a sale that it has created", async ({ page }) => {
  await openConsole(page, "/new");
  await page.getByRole("radio", { name: "A train" }).check();
  await page.getByLabel("Id", { exact: true }).fill("late");
  await page
    .getByLabel("Definition", { exact: true })
    .fill(JSON.stringify(train({ opens_at: "2100-01-01T00:00:00Z" })));
  await button(page, "Create the sale").click();
  await expect(page.getByRole("heading", { name: "Night line" })).toBeVisible();
  await expect(page.getByRole("alert")).toContainText("nothing will be sold");
});

test("the console lists unlisted sales, and one that cannot be read", async ({ page, berth }) => {
  await berth.define("lamp", drop({ listed: false }));
  await page.route("**/v1/admin/sales?*", async (route) => {
    const { items, next } = await (await route.fetch()).json();
    await route.fulfill({ json: { items: [{ id: "broken", state: "unreadable" }, ...items], next } });
  });
  await openConsole(page);
  await expect(page.getByRole("row", { name: "Signal lamp" })).toContainText("lamp · unlisted");
  await expect(page.getByRole("row", { name: "broken" })).toContainText("Unreadable");
  await expect(button(page, "Pause broken")).toBeHidden();
});
