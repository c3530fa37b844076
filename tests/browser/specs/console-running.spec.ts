// Running a sale from the console: delays, blocks, carriages, cancelling, and the demand that waits.

import type { Train } from "../../../infra/site/web/shared/api/types";
import { carriages, drop, FIRST_DAY, SECOND_DAY, train } from "../support/sales";
import { button, fact, openConsole } from "../support/steps";
import { expect, test } from "../support/test";

test("a delay is previewed, and counts once though its first answer is lost", async ({ page, berth }) => {
  await berth.define("night", train());
  const { id } = await berth.buy("night", "buyer");
  await openConsole(page, "/sales/night/disruptions");
  await button(page, "Delay…").click();
  await page.getByLabel("Minutes").fill("75");
  await page.getByLabel("From").selectOption({ label: "Wien" });
  await expect(page.getByRole("table", { name: "New times" })).toContainText(/^(?!.*Zürich).*Wien23:30 → 00:45/);
  await page.route("**/v1/admin/sales/night", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(page, "Change the times").click();
  await expect(page.getByRole("dialog")).toBeHidden();

  const { stops } = await berth.operate<Train>("PATCH", "/sales/night", {});
  expect(stops).toMatchObject([
    { departs_at: `${FIRST_DAY}T19:40:00+01:00` },
    { arrives_at: `${SECOND_DAY}T00:45:00+01:00`, departs_at: `${SECOND_DAY}T01:00:00+01:00` },
    {},
    { arrives_at: `${SECOND_DAY}T16:20:00+02:00` },
  ]);
  await page.goto(`/console.html#/reservations/${id}`);
  await expect(page.getByText("This journey is disrupted.")).toBeVisible();
});

test("seats are blocked by picking them, and the block is sold at the counter", async ({ page, berth }) => {
  await berth.define("night", train());
  await berth.hold("night", "buyer", { seats: [{ carriage: "2", seat: "1A" }] });
  await openConsole(page, "/sales/night/blocks");
  await button(page, "Block seats…").click();
  await page.getByLabel("To", { exact: true }).selectOption({ label: "Wien" });
  await page.getByLabel("Carriage", { exact: true }).selectOption({ label: "2 (15 free)" });
  await expect(button(page, "1A")).toBeDisabled();
  for (const seat of ["1B", "3C", "4D", "3C"]) await button(page, seat).click();
  await page.getByLabel("Note").fill("Crew");
  await button(page, "Block 2 seats").click();
  await expect(page.getByRole("table", { name: "Blocks" })).toContainText("2/1B, 2/4DZürich → WienCrew");
  expect(await berth.available("night")).toBeLessThan(32);

  await page.getByRole("link", { name: "Sell", exact: true }).click();
  await button(page, "Sell for €39.98").click();
  await expect(page.getByRole("table", { name: "Items" })).toContainText(/2\/1B.*2\/4D/);
  expect(await berth.operate("GET", "/sales/night/blocks")).toMatchObject({ items: [] });
});

test("units are blocked and lifted, and a block that does not fit is refused", async ({ page, berth }) => {
  await berth.define("lamp", drop());
  await openConsole(page, "/sales/lamp/blocks");
  await button(page, "Block units…").click();
  await page.getByLabel("Units", { exact: true }).fill("6");
  await button(page, "Block them").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toBeVisible();
  await page.getByLabel("Units", { exact: true }).fill("3");
  await button(page, "Block them").click();
  await expect.poll(() => berth.available("lamp")).toBe(2);
  await button(page, "Lift 3 units of brass").click();
  await expect(page.getByText("Nothing is blocked.")).toBeVisible();
  await expect.poll(() => berth.available("lamp")).toBe(5);
});

test("a carriage is withdrawn, who does not fit is named, and a new carriage takes them", async ({ page, berth }) => {
  await berth.define("night", train({ classes: carriages(4) }));
  const { id } = await berth.buy("night", "buyer", { quantity: 2 });
  await openConsole(page, "/sales/night/disruptions");
  await button(page, "Withdraw carriage 1").click();
  await button(page, "Withdraw it").click();
  const job = page.getByRole("region", { name: "Job" });
  const move = async () => {
    await button(page, "Move passengers…").click();
    await button(page, "Move them").click();
  };
  await move();
  await expect(job).toContainText("Finished: 0 reservations done, and 1 reservation left unchanged.");
  await expect(job.getByRole("row", { name: id })).toContainText("No free seats fit.");

  await button(page, "Add a carriage…").click();
  await page.getByLabel("Name").fill("1");
  await button(page, "Add it").click();
  await expect(page.getByLabel("Name")).toHaveAttribute("aria-invalid", "true");
  await page.getByLabel("Name").fill("R");
  await button(page, "Add it").click();
  await move();
  await expect(job).toContainText("Finished: 1 reservation done.");
  expect(await berth.reservations("buyer")).toMatchObject([{ items: [{ carriage: "R" }, { carriage: "R" }] }]);

  await page.getByRole("link", { name: "Overview" }).click();
  await expect(fact(page, "Withdrawn seat-legs")).toHaveText("12");
  await expect(fact(page, "Free seat-legs")).toHaveText("6");
});

test("cancelling says what it will touch, and its job is followed through a reload", async ({ page, berth }) => {
  await berth.define("night", train());
  await berth.buy("night", "buyer", { quantity: 2, to: 1 });
  await berth.hold("night", "other");
  await openConsole(page, "/sales/night/disruptions");
  await button(page, "Cancel the sale…").click();
  await expect(page.getByRole("dialog")).toContainText("This ends 1 hold, and refunds 2 tickets worth €39.98");
  await page.getByLabel("Reason").fill("Snow");
  await button(page, "Cancel it for good").click();
  const job = page.getByRole("region", { name: "Job" });
  await expect(job).toContainText("Cancelling the sale");
  await page.reload();
  await expect(job).toContainText("Finished: 2 reservations done.");
  await expect(page.getByText("cancelled: Snow")).toBeVisible();

  await button(page, "Delete the sale…").click();
  await button(page, "Delete it for good").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("refund");
  const owed = await berth.operate<{ items: { id: string }[] }>("GET", "/refunds");
  for (const { id } of owed.items) await berth.operate("POST", `/refunds/${id}/settle`);
  await button(page, "Delete it for good").click();
  await expect(job).toContainText(/Deleting the sale.*Finished/);
  await expect(page.getByText("We could not find that.")).toBeVisible();
});

test("the demand that waits is added up by journey", async ({ page, berth }) => {
  await berth.define("night", train({ classes: carriages(1), waitlist: true }));
  await berth.hold("night", "first");
  for (const [buyer, wish] of Object.entries({ a: { to: 1 }, b: { from: 1, quantity: 3 }, c: { to: 1 } })) {
    const { url } = await berth.call<{ url: string }>("POST", "/v1/sales/night/expose-url", {}, buyer);
    await berth.call("POST", `${url}/wait`, wish, buyer);
  }
  await openConsole(page, "/sales/night");
  await page.getByRole("link", { name: "Waiting list" }).click();
  await expect(fact(page, "Seats wanted")).toHaveText("5");
  await expect(page.getByRole("table", { name: "Demand" }).locator("tbody tr")).toHaveText([
    /Wien → București31/,
    /Zürich → Wien22/,
  ]);
});
