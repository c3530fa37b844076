// A ticket's life after it is bought.

import { readFile } from "node:fs/promises";
import ICAL from "ical.js";
import { en } from "../../../infra/site/web/shared/words/en";
import { drop, sizes, stopsFrom, train } from "../support/sales";
import { button, fact, scan, signIn } from "../support/steps";
import { expect, test } from "../support/test";

test("paying and refunding show their deadline, and end with the departure", async ({ page, berth }) => {
  await berth.define("night", train({ stops: stopsFrom(600) }));
  const paid = await berth.buy("night", "buyer");
  const held = await berth.hold("night", "buyer");
  await page.clock.install();
  await signIn(page, `/#/reservations/${paid.id}`);
  await expect(page.getByText("Refunds end when the train leaves:")).toContainText(
    paid.from?.departs_at?.slice(11, 16) ?? "a time",
  );
  await expect(button(page, "Refund…")).toBeVisible();
  await page.goto(`/#/reservations/${held.id}`);
  await expect(page.getByRole("timer")).toContainText(/(10:00|0[89]:\d\d)$/);
  await expect(button(page, /^Pay/)).toBeVisible();

  await page.clock.fastForward("11:00");
  await expect(page.getByRole("status")).toHaveText(en.reservation.departed);
  await expect(button(page, /^Pay/)).toBeHidden();
  await page.goto(`/#/reservations/${paid.id}`);
  await expect(page.getByText(en.reservation.tooLate)).toBeVisible();
  await expect(button(page, "Refund…")).toBeHidden();
  await expect(page.getByRole("link", { name: "Change the journey" })).toBeHidden();
});

test("a refund for four starts with nobody, and My tickets tells each reservation as it is", async ({
  page,
  berth,
}) => {
  await berth.define("night", train({ refund_fee_percent: 10 }));
  await berth.define("shoes", drop({ name: "Runners", classes: sizes({ 42: 5 }), limit_per_buyer: 2 }));
  const { id, reference, items } = await berth.buy("night", "buyer", { to: 1, quantity: 4 });
  await berth.operate("POST", "/sales/night/check-ins", { ticket: items[3]?.ticket });
  await berth.hold("shoes", "buyer", { quantity: 2 });
  await page.clock.install();
  await signIn(page, `/#/reservations/${id}`);
  await expect(fact(page.getByRole("article").first(), "Reference")).toHaveText(reference);
  await expect(page.getByRole("article").last()).toContainText("Used on");

  await button(page, "Refund…").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("checkbox", { checked: false })).toHaveCount(3);
  await expect(button(dialog, "Refund €0.00")).toBeDisabled();
  await dialog.getByRole("checkbox").first().check();
  await button(dialog, "Refund €18.00").click();
  await expect(dialog).toBeHidden();

  await page.getByRole("link", { name: "My tickets" }).click();
  const entry = (name: string) => page.locator(".entry").filter({ hasText: name });
  await expect(entry("Night line")).toContainText("Fri, 6 Mar 2099 19:40 · Zürich → Wien · 4 × Second class");
  await expect(entry("Night line")).toContainText(/€18\.00.*€1\.99 was kept as a fee\..*Ordered /);
  await expect(entry("Runners")).toContainText(/Held.*2 × 42/);
  await page.clock.fastForward("31:00");
  await expect(entry("Runners")).toContainText("Expired");
});

test("a journey goes into a calendar", async ({ page, berth }) => {
  const name = `Night; line, ${"夜".repeat(40)}\\`;
  await berth.define("night", train({ name }));
  const { id, reference } = await berth.buy("night", "buyer", { seats: [{ carriage: "2", seat: "3C" }] });
  await signIn(page, `/#/reservations/${id}`);
  await expect(page.getByRole("heading", { name })).toBeVisible();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Add to calendar").click()]);
  expect(download.suggestedFilename()).toBe(`${reference}.ics`);

  const text = await readFile(await download.path(), "utf8");
  expect(Math.max(...text.split("\r\n").map((line) => Buffer.byteLength(line)))).toBeLessThanOrEqual(75);
  const events = new ICAL.Component(ICAL.parse(text)).getAllSubcomponents("vevent").map((each) => new ICAL.Event(each));
  expect(
    events.map(({ summary, description, startDate, endDate }) => [summary, description, `${startDate}`, `${endDate}`]),
  ).toEqual([
    [
      `${name}: Zürich → București`,
      `Carriage 2, seat 3C\nReference ${reference}`,
      "2099-03-06T18:40:00Z",
      "2099-03-07T13:05:00Z",
    ],
  ]);
});

test.describe("with a service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("a ticket that was once shown opens in a new tab with the server gone", async ({ page, context, berth }) => {
    await berth.define("night", train());
    const { id, items } = await berth.buy("night", "buyer", { passengers: [{ name: "Passenger one" }] });
    await signIn(page, `/#/reservations/${id}`);
    await expect(page.getByText(en.tickets.kept)).toBeVisible();
    await berth.stop();

    await page.reload();
    await expect(page.getByRole("article")).toContainText("Passenger one");
    const later = await context.newPage();
    await later.goto("/");
    await later.getByRole("link", { name: "My tickets" }).click();
    await expect(later.getByText(en.tickets.keptTitle)).toBeVisible();
    expect(await scan(later.getByRole("article"))).toBe(items[0]?.ticket);
  });
});

test("a kept ticket goes when it is refunded, and when its buyer signs out", async ({ page, berth }) => {
  await berth.define("night", train());
  const [first, second] = [await berth.buy("night", "buyer"), await berth.buy("night", "buyer")];
  const kept = () => page.evaluate(() => localStorage.getItem("berth:tickets") ?? "");
  await signIn(page, "/#/reservations");
  for (const { id } of [first, second]) await expect.poll(kept).toContain(id);

  await berth.operate("POST", `/reservations/${first.id}/refund`, {});
  await page.reload();
  await expect.poll(kept).not.toContain(first.id);
  expect(await kept()).toContain(second.id);
  await button(page, "Sign out").click();
  await expect(button(page.getByRole("banner"), "Sign in")).toBeVisible();
  expect(await kept()).toBe("");
});
