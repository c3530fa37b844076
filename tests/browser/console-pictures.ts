// Takes the console's pictures in docs/images from the demo sales: BERTH_PICTURES=1 tests/browser/run console

import type { Page as List, Sale } from "../../infra/site/web/shared/api/types";
import type { Berth } from "./support/berth";
import { fill, framed, HEIGHT, IMAGES, saveRow } from "./support/pictures";
import { button, fact, openConsole, signIn } from "./support/steps";
import { expect, test } from "./support/test";

test.use({ demo: true, serviceWorkers: "allow" });

async function coastTrain(berth: Berth): Promise<string> {
  const { items } = await berth.call<List<Sale>>("GET", "/v1/sales?kind=train");
  return items.findLast(({ id }) => id.startsWith("coast"))?.id ?? "";
}

test("the seats of a train", async ({ page, berth }) => {
  const coast = await coastTrain(berth);
  await fill(berth, coast);
  await page.setViewportSize({ width: 1240, height: 1000 });
  await openConsole(page, `/sales/${coast}`);
  await page.getByRole("region", { name: "Seats by legs" }).screenshot({ path: `${IMAGES}/seats-by-legs.png` });
});

test("a reservation and the gate", async ({ page, otherPage, berth }) => {
  const coast = await coastTrain(berth);
  await berth.operate("PATCH", `/sales/${coast}`, { signed_tickets: true });
  const passengers = [{ name: "Passenger one" }, { name: "Passenger two" }];
  const { id } = await berth.buy(coast, "buyer", { class: "standard", passengers });
  const signed = async () => (await berth.reservations("buyer"))[0]?.items[0]?.signed_ticket ?? "";
  await expect.poll(signed).not.toBe("");

  await page.setViewportSize({ width: 394, height: HEIGHT });
  await signIn(page, `/console.html#/gate/${coast}`, "inspector");
  await button(page, "Download the list").click();
  await expect(page.getByText("This page also opens with no signal.")).toBeVisible();
  await page.getByLabel("Ticket code").fill(await signed());
  await page.keyboard.press("Enter");
  await expect(page.getByRole("status", { name: "Answer" })).toContainText("Admit");
  await page.evaluate(() => scrollTo(0, 0));
  const gate = await framed(page);

  await page.setViewportSize({ width: 1140, height: HEIGHT });
  await Promise.all([page.waitForEvent("load"), button(page, "Sign out").click()]);
  await signIn(page, `/console.html#/reservations/${id}`, "clerk");
  await expect(fact(page, "Train")).not.toHaveText(coast);
  await saveRow(otherPage, [await framed(page), gate], "console.png");
});
