// The inspector's page, on a phone.

import type { Page } from "@playwright/test";
import type { Item } from "../../../infra/site/web/shared/api/types";
import { en } from "../../../infra/site/web/shared/words/en";
import { check } from "../support/accessibility";
import type { Berth } from "../support/berth";
import { carriages, drop, FIRST_DAY, inSeconds, train } from "../support/sales";
import { button, signIn } from "../support/steps";
import { expect, test } from "../support/test";

test.use({ viewport: { width: 360, height: 740 }, timezoneId: "UTC" });
test.beforeEach(({ berth }) => berth.define("night", train({ signed_tickets: true })));

async function sell(berth: Berth, sale = "night") {
  const { id, items } = await berth.buy(sale, crypto.randomUUID());
  const { ticket, signed_ticket } = items[0] as Item;
  return { id, code: ticket ?? "", signed: signed_ticket ?? "" };
}

function answer(page: Page) {
  return page.getByRole("status", { name: "Answer" });
}

async function expectAnswer(page: Page, text: string, said: string | RegExp): Promise<void> {
  await page.getByLabel("Ticket code").fill(text);
  await page.keyboard.press("Enter");
  await expect(answer(page)).toContainText(said);
}

async function openWithList(page: Page): Promise<void> {
  await signIn(page, "/console.html#/gate/night", "inspector");
  await button(page, "Download the list").click();
  await expect(page.getByText("This device has the list")).toBeVisible();
}

test("with a signal, any ticket shows its journey, class, type and the seat that it has now", async ({
  page,
  berth,
}) => {
  const classes = [{ ...carriages(4)[0], name: "Couchette", offers: [{ id: "saver", name: "Saver", percent: 80 }] }];
  const passenger_types = [{ id: "child", name: "Child", percent: 50 }];
  await berth.define("sleeper", train({ classes, passenger_types, signed_tickets: true }));
  const seats = (...names: string[]) => names.map((seat) => ({ carriage: "1", seat }));
  const passengers = [{ type: "child" }, { name: "Ann" }];
  const wish = { from: 1, to: 2, offer: "saver", passengers, seats: seats("1A", "1B") };
  const { id, items } = await berth.buy("sleeper", "ann", wish);
  await berth.operate("POST", `/reservations/${id}/reseat`, { seats: seats("1C", "1D") });

  await signIn(page, "/console.html#/gate/sleeper", "inspector");
  const journey = "Wien → BudapestClass: CouchetteOffer: Saver";
  await expectAnswer(page, items[0]?.ticket ?? "", `AdmitCarriage 1, seat 1C${journey}Type: Child`);
  await expect(answer(page)).toBeInViewport({ ratio: 1 });
  await check(page, "Type: Child");
  await expectAnswer(page, items[1]?.signed_ticket ?? "", `AdmitCarriage 1, seat 1D${journey}Type: Full price`);
  await expectAnswer(page, items[0]?.ticket ?? "", /^Already used.*seat 1C/);
});

test("typed codes get each answer, large and in view", async ({ page, berth }) => {
  await berth.define("lamp", drop());
  const [good, refunded, other] = [await sell(berth), await sell(berth), await sell(berth, "lamp")];
  await berth.operate("POST", `/reservations/${refunded.id}/refund`, {});
  await signIn(page, "/console.html#/gate", "inspector");
  await page.getByLabel("Day of departure").fill(FIRST_DAY);
  await page.getByRole("link", { name: "Night line" }).click();

  await expectAnswer(page, good.code.toLowerCase().replace(/.{4}/g, "$& "), /^Admit/);
  const word = answer(page).getByText("Admit");
  await expect(word).toBeInViewport({ ratio: 1 });
  expect((await word.boundingBox())?.height).toBeGreaterThan(44);
  await expectAnswer(page, good.signed, /^Already usedFirst on .*Carriage \d, seat \d[A-D]/);
  await expectAnswer(page, refunded.code, /^Revoked/);
  await expectAnswer(page, other.code, /^Not for here/);
  await expectAnswer(page, "nonsense", /^Not a ticket/);
});

test("the trains on offer include last night's that is still under way, and tomorrow's", async ({ page, berth }) => {
  const hours = { Arrived: [-24, -23], Overnight: [-24, 2], Tomorrow: [24, 25] };
  for (const [name, [leaves = 0, arrives = 0]] of Object.entries(hours)) {
    const stops = [
      { name: "A", departs_at: inSeconds(leaves * 3600) },
      { name: "B", arrives_at: inSeconds(arrives * 3600) },
    ];
    const classes = [{ id: "second", carriages: [{ name: "1", seats: 1 }], leg_fares: [100] }];
    await berth.define(name, train({ name, stops, classes, opens_at: inSeconds(-48 * 3600) }));
  }
  await signIn(page, "/console.html#/gate", "inspector");
  await expect(page.getByRole("main").getByRole("link")).toHaveText([/^Overnight/, /^Tomorrow/]);
});

test("with no list, a lost answer is told, and checking again admits", async ({ page, berth }) => {
  const { code } = await sell(berth);
  await signIn(page, "/console.html#/gate/night", "inspector");
  await page.route("**/check-ins", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await expectAnswer(page, code, /^No answer/);
  await expectAnswer(page, code, /^Admit/);
  await expectAnswer(page, code, /^Already used/);
});

test("the camera reads a printed ticket once, however long it is held there", async ({ page, berth }) => {
  const { id } = await sell(berth);
  await signIn(page, `/console.html#/reservations/${id}/tickets`, "clerk");
  const picture = [...(await page.getByRole("article").getByRole("img").screenshot())];
  await page.goto("/console.html#/gate/night");
  // A camera that sees that picture, a little askew on a grey table.
  await page.evaluate(async (png) => {
    const ticket = await createImageBitmap(new Blob([new Uint8Array(png)]));
    const canvas = Object.assign(document.createElement("canvas"), { width: 1280, height: 720 });
    const table = canvas.getContext("2d") as CanvasRenderingContext2D;
    table.rotate(0.1);
    table.fillStyle = "#999";
    setInterval(() => {
      table.fillRect(-200, -200, 2000, 2000);
      table.drawImage(ticket, 450, 50, 450, 450);
    }, 100);
    navigator.mediaDevices.getUserMedia = async () => canvas.captureStream();
  }, picture);

  let scans = 0;
  page.on("request", (request) => request.url().endsWith("/check-ins") && scans++);
  await button(page, "Scan with the camera").click();
  await expect(answer(page)).toContainText(/^AdmitCarriage \d, seat \d[A-D]Zürich → București/);
  const playedFor = () => page.locator("video").evaluate((video: HTMLVideoElement) => video.currentTime);
  await expect.poll(playedFor).toBeGreaterThan((await playedFor()) + 4);
  expect(scans).toBe(1);
});

test("a camera that cannot be had is told of", async ({ page }) => {
  await signIn(page, "/console.html#/gate/night", "inspector");
  await button(page, "Scan with the camera").click();
  await expect(page.getByRole("alert")).toContainText(/type the code/i);
});

test("with no signal it goes by list and signature, and uploads its scans later", async ({ page, context, berth }) => {
  await berth.define("other", train({ signed_tickets: true }));
  const [listed, online, revoked, refundedLater] = [
    await sell(berth),
    await sell(berth),
    await sell(berth),
    await sell(berth),
  ];
  await berth.operate("POST", `/reservations/${revoked.id}/refund`, {});
  await openWithList(page);
  await expectAnswer(page, online.code, /^Admit/);
  await context.setOffline(true);
  await berth.operate("POST", `/reservations/${refundedLater.id}/refund`, {});
  const [soldLater, typedOnly, elsewhere] = [await sell(berth), await sell(berth), await sell(berth, "other")];
  const forged = `${soldLater.signed.replace(/[^.]+$/, "")}${listed.signed.split(".")[2]}`;

  await expectAnswer(page, online.code, /^Already used.*by the list on this device/);
  await expectAnswer(page, listed.code, /^Admit/);
  await expectAnswer(page, listed.signed, /^Already used/);
  await expectAnswer(page, revoked.signed, /^Revoked/);
  await expectAnswer(page, forged, /^Not a ticket/);
  await expectAnswer(page, soldLater.signed, /^Admit/);
  await expectAnswer(page, soldLater.code, /^Already used/);
  await expectAnswer(page, typedOnly.code, /^Not on the list/);
  await expectAnswer(page, elsewhere.signed, /^Not for here/);
  await expectAnswer(page, refundedLater.code, /^Admit/);
  await expect(page.getByText("7 scans to upload")).toBeVisible();

  const backAt = Date.now();
  await context.setOffline(false);
  await expect(page.getByText(/to upload/)).toBeHidden();
  await expect(page.getByRole("table", { name: "Wrongly admitted" }).locator("tbody tr")).toHaveText([
    new RegExp(`${refundedLater.code}Revoked`),
  ]);
  const { items } = await berth.operate<{ items: Item[] }>("GET", "/sales/night/tickets");
  const usedBefore = items.filter(({ used_at }) => used_at && Date.parse(used_at) < backAt).map(({ ticket }) => ticket);
  expect(usedBefore.sort()).toEqual([listed.code, online.code, soldLater.code].sort());
  await expectAnswer(page, typedOnly.code, /^AdmitCarriage.*Checked at [\d:]+$/);
});

test("a server that admits but never answers costs one wait, and is no objection later", async ({ page, berth }) => {
  const { code } = await sell(berth);
  await openWithList(page);
  await page.route("**/check-ins", (route) => route.fetch(), { times: 1 });
  const uploaded = page.waitForResponse("**/check-ins");
  await expectAnswer(page, code, /^Admit.*by the list on this device/);
  expect(await (await uploaded).json()).toMatchObject({ result: "admitted" });
  await expect(page.getByText(/to upload/)).toBeHidden();
  await expect(page.getByRole("table", { name: "Wrongly admitted" })).toBeHidden();
});

test.describe("with a service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("the gate opens in a new tab with no signal, checks, and uploads after a sign-in", async ({
    page,
    context,
    berth,
  }) => {
    const [first, second] = [await sell(berth), await sell(berth)];
    // The storefront's worker covers the whole site, and keeps none of the gate's files.
    const own = await berth.buy("night", "buyer");
    await signIn(page, `/#/reservations/${own.id}`);
    await expect(page.getByText(en.tickets.kept)).toBeVisible();
    await openWithList(page);
    await expect(page.getByText("This page also opens with no signal.")).toBeVisible();

    await context.route("**", (route) => route.abort());
    await context.setOffline(true);
    await page.reload();
    await expectAnswer(page, first.signed, /^Admit.*by the list on this device/);
    await page.close();

    const later = await context.newPage();
    await later.goto("/console");
    await later.getByRole("link", { name: "Gate" }).click();
    await later.getByRole("link", { name: "Night line" }).click();
    await expectAnswer(later, first.code, /^Already used/);
    await expectAnswer(later, second.signed, /^Admit/);
    await button(later, "Scan with the camera").click();
    await expect(later.getByRole("alert")).toContainText(/type the code/i);
    await expect(later.getByText("3 scans to upload. Sign in")).toBeVisible();

    await context.unrouteAll();
    await context.setOffline(false);
    await signIn(later, later.url(), "inspector");
    await expect(later.getByText(/to upload/)).toBeHidden();
    const { items } = await berth.operate<{ items: Item[] }>("GET", "/sales/night/tickets");
    const used = items.filter(({ used_at }) => used_at).map(({ ticket }) => ticket);
    expect(used.sort()).toEqual([first.code, second.code].sort());
  });

  test("the gate opens and checks with the server gone", async ({ page, berth }) => {
    const { signed } = await sell(berth);
    await openWithList(page);
    await expect(page.getByText("This page also opens with no signal.")).toBeVisible();
    await berth.stop();
    await page.reload();
    await expectAnswer(page, signed, /^Admit.*by the list on this device/);
  });
});

test("the answer and a half-typed code outlast the arrival of the list", async ({ page, berth }) => {
  const { code } = await sell(berth);
  await signIn(page, "/console.html#/gate/night", "inspector");
  await expectAnswer(page, code, /^Admit/);
  await page.getByLabel("Ticket code").fill("HALF");
  await button(page, "Download the list").click();
  await expect(page.getByText("This device has the list")).toBeVisible();
  await expect(page.getByLabel("Ticket code")).toHaveValue("HALF");
  await expect(answer(page)).toContainText(/^Admit/);
});

test("a browser that cannot keep the page says so", async ({ page }) => {
  await openWithList(page);
  await expect(page.getByText("Keep this tab open")).toBeVisible();
});

test("signing out takes the list off the device", async ({ page }) => {
  await openWithList(page);
  await Promise.all([page.waitForEvent("load"), button(page, "Sign out").click()]);
  await page.goto("/console.html#/gate/night");
  await expect(page.getByText("Sign in to see this page.")).toBeVisible();
});
