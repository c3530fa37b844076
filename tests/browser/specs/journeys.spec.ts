// More than one seat on one train: connections, returns and changes of seat.

import { readFile } from "node:fs/promises";
import { en } from "../../../infra/site/web/shared/words/en";
import { carriages, FIRST_DAY, run, train } from "../support/sales";
import { button, expectReservation, fact, pay, refusal, SELL, seat, signIn } from "../support/steps";
import { expect, test } from "../support/test";

const BASEL_TO_THUN = `/#/journeys?from=Basel&to=Thun&date=${FIRST_DAY}`;

test.describe("with a main line and a branch", () => {
  test.beforeEach(async ({ berth }) => {
    await berth.define("main", run("Main line", ["Basel", "08:00"], ["Bern", "09:00"], 2000));
    await berth.define("branch", run("Branch line", ["Bern", "09:25"], ["Thun", "10:00"], 900));
  });

  test("a connection is found, seated on both trains, paid once and put in a calendar", async ({ page, berth }) => {
    await signIn(page, BASEL_TO_THUN);
    await expect(page.getByText("25 min to change at Bern")).toBeVisible();
    await page.getByRole("link", { name: "With one change from €29.00 4 left" }).click();
    await page.getByLabel("Name", { exact: true }).fill("Passenger one");
    await page.getByRole("radio", { name: "Choose on the map" }).check();
    await expect(seat(page, "1A")).toHaveCount(2);
    await seat(page, "1A").first().click();
    await expect(button(page, "Buy")).toBeDisabled();
    await seat(page, "1D").last().click();
    await expect(fact(page, "Total")).toHaveText("€29.00");
    await button(page, "Buy").click();
    await pay(page);

    const tickets = page.getByRole("article");
    await expect(tickets).toContainText([/Main line.*Passenger one/, /Branch line.*Passenger one/]);
    await expect(fact(tickets, "Seat")).toHaveText(["1A", "1D"]);
    expect(await berth.reservations("buyer")).toMatchObject([{ amount: 2900, state: "confirmed" }]);
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Add to calendar").click()]);
    expect((await readFile(await download.path(), "utf8")).match(/^SUMMARY:.*/gm)).toEqual([
      "SUMMARY:Main line: Basel → Bern",
      "SUMMARY:Branch line: Bern → Thun",
    ]);
  });

  test("a connection that is lost on its second train names it, and holds nothing", async ({ page, berth }) => {
    await signIn(page, BASEL_TO_THUN);
    await page.getByRole("link", { name: "With one change" }).click();
    const fill = () => berth.hold("branch", "other", { quantity: 4 });
    await page.route(SELL, (route) => fill().then(() => route.continue()), { times: 1 });
    await button(page, "Buy").click();
    await expect(page.getByRole("alert")).toHaveText(`${en.buy.missed}Branch line`);
    expect(await berth.reservations("buyer")).toEqual([]);

    await button(page, "Remove Branch line").click();
    await button(page, "Buy").click();
    await expect(button(page, "Pay €20.00")).toBeVisible();
  });

  test("a search whose connections fail does not say that there is no train", async ({ page }) => {
    await page.route("**/v1/connections?*", (route) => route.fulfill(refusal(400, "invalid")));
    await page.goto(`/#/journeys?from=Basel&to=Bern&date=${FIRST_DAY}`);
    await expect(page.getByRole("heading", { name: "Main line" })).toBeVisible();
    await page.goto(BASEL_TO_THUN);
    await expect(page.getByRole("alert")).toContainText("about invalid");
    await expect(page.getByText(en.search.none)).toBeHidden();
  });

  test("a passenger in a late train keeps that ticket, and changes the missed connection", async ({ page, berth }) => {
    await berth.define("later", run("Later branch", ["Bern", "10:25"], ["Thun", "11:00"], 900));
    const { id, items } = await berth.buy("main", "buyer", { then: [{ url: await berth.sellUrl("branch", "buyer") }] });
    await berth.operate("POST", "/sales/main/check-ins", { ticket: items[0]?.ticket });
    await berth.command("sale", "delay", "main", "--minutes", "40");
    await expect.poll(() => berth.reservations("buyer")).toMatchObject([{ disrupted: true }]);

    await signIn(page, `/#/reservations/${id}`);
    await expect(page.getByRole("status")).toContainText(en.tickets.causes.connection);
    await page.getByRole("link", { name: en.journeys.exchangeFree }).click();
    await page.getByRole("listitem").filter({ hasText: "Later branch" }).getByRole("link").click();
    await expect(fact(page, "To pay")).toHaveText("€0.00");
    await button(page, "Exchange").click();
    await expect(page.getByRole("article")).toHaveText([/Later branch/]);
    await page.getByRole("link", { name: en.exchange.toOld }).click();
    await expect(page.getByRole("status")).toHaveText(en.exchange.partlyDone);
    await expect(page.getByRole("article")).toHaveText([/Main line/]);
  });

  test("when one train is cancelled the ticket says which, and the other is given back for free", async ({
    page,
    berth,
  }) => {
    await berth.operate("PATCH", "/sales/main", { refundable: false });
    const { id } = await berth.buy("main", "buyer", { then: [{ url: await berth.sellUrl("branch", "buyer") }] });
    await berth.operate("POST", "/sales/branch/cancel", { reason: "A landslide" });
    await expect.poll(() => berth.reservations("buyer")).toMatchObject([{ disrupted: true }]);

    await signIn(page, `/#/reservations/${id}`);
    await expect(page.getByRole("status")).toContainText(/€9\.00.*Branch line was cancelled\..*A landslide/);
    await expect(page.getByRole("status")).toContainText(en.tickets.causes.service);
    await expect(page.getByRole("article")).toHaveText([/Main line/]);
    await button(page, en.journeys.refundFree).click();
    await button(page, "Refund €20.00").click();
    await expect(page.getByRole("status")).toContainText(en.journeys.refunded);
  });
});

test("a return joins the order with its passengers, and can be refunded alone", async ({ page, berth }) => {
  await berth.define("out", run("Morning out", ["Basel", "08:00"], ["Bern", "09:00"], 2000));
  await berth.define("early", run("Dawn back", ["Bern", "06:00"], ["Basel", "07:00"], 2000));
  await berth.define(
    "back",
    run("Evening back", ["Bern", "18:00"], ["Basel", "19:00"], 3000, { refund_fee_percent: 10 }),
  );
  await signIn(page, "/#/sales/out");
  await page.getByLabel("Name", { exact: true }).fill("Passenger one");
  await page.getByRole("link", { name: en.sale.addTrain }).click();
  await expect(page.getByRole("heading", { name: "Bern → Basel" })).toBeVisible();
  await expect(page.getByRole("heading", { level: 2 })).toHaveText(["Evening back"]);
  await page.getByRole("link", { name: "Second class" }).click();

  await expect(fact(page, "Total")).toHaveText("€50.00");
  await expect(page.getByText("Evening back: Refundable, less a fee of 10%.")).toBeVisible();
  await button(page, "Buy").click();
  await pay(page);
  await expect(fact(page.getByRole("article"), "Passenger")).toHaveText(["Passenger one", "Passenger one"]);

  await button(page, "Refund…").click();
  await page.getByRole("checkbox", { name: "Bern → Basel" }).check();
  await button(page, "Refund €27.00").click();
  await expect(page.getByRole("article")).toHaveText([/Morning out/]);
});

test("where no seat is free throughout, a buyer agrees to change seats and is told where", async ({ page, berth }) => {
  await berth.define("night", train({ classes: carriages(2), waitlist: true }));
  await berth.hold("night", "other", { to: 1, seats: [{ carriage: "1", seat: "1A" }] });
  await berth.hold("night", "other", { from: 1, seats: [{ carriage: "1", seat: "1B" }] });
  await signIn(page, `/#/journeys?from=Zürich&to=București&date=${FIRST_DAY}`);
  await page.getByRole("link", { name: en.sale.withSeatChange }).click();
  await expect(page.getByRole("status")).toContainText(en.seats.agreeFirst);
  await expect(button(page, en.waitlist.join)).toBeVisible();
  await page.getByRole("checkbox", { name: en.seats.allowChange }).check();
  await expect(fact(page, "Total")).toHaveText("€74.99");
  await button(page, "Buy").click();
  await expectReservation(page);

  const move = "From Wien: Carriage 1, seat 1A";
  await expect(page.getByText(move)).toBeVisible();
  await pay(page);
  await expect(fact(page.getByRole("article"), "Seat")).toHaveText("1B");
  await expect(page.getByRole("article")).toContainText(move);
});
