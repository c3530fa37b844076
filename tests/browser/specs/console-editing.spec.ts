// Defining a sale in the console, and changing one.

import type { Page } from "@playwright/test";
import type { Drop, Train } from "../../../infra/site/web/shared/api/types";
import { drop, FIRST_DAY, train } from "../support/sales";
import { button, fact, openConsole } from "../support/steps";
import { expect, test } from "../support/test";

function field(page: Page, label: string) {
  return page.getByLabel(label, { exact: true });
}

async function expectMistake(page: Page, label: string, text: string | RegExp): Promise<void> {
  await expect(field(page, label)).toHaveAccessibleDescription(text);
  await expect(field(page, label)).toBeFocused();
  await expect(page.getByRole("alert")).toHaveCount(1);
}

test("a new drop's draft is kept, and each mistake is told at its field, in the form's words", async ({
  page,
  berth,
}) => {
  await openConsole(page);
  await page.getByRole("link", { name: "New sale" }).click();
  const fields = { Id: "tea", Name: "First flush", Currency: "kwd", Price: "1.2505", Opens: "2099-07-01T10:00" };
  for (const [label, value] of Object.entries(fields)) await field(page, label).fill(value);
  await page.getByRole("link", { name: "Refunds" }).click();
  await page.goBack();
  await page.reload();
  for (const [label, value] of Object.entries(fields)) await expect(field(page, label)).toHaveValue(value);

  const create = () => button(page, "Create the sale").click();
  await create();
  await expectMistake(page, "Stock", "Is needed.");
  await field(page, "Stock").fill("0");
  await create();
  await expectMistake(page, "Price", /at most 3 decimals/);
  await field(page, "Price").fill("1,25");
  await create();
  await expectMistake(page, "Stock", "Must be 1 to 1000000, not 0.");
  await field(page, "Stock").fill("20000");
  await field(page, "Closes").fill("2099-06-01T10:00");
  await create();
  await expectMistake(page, "Closes", /“Opens”/);
  await field(page, "Closes").fill("");

  await page.getByText("Terms", { exact: true }).click();
  await field(page, "Seconds to pay").fill("0");
  await field(page, "Ask for an email address").check();
  await page.getByText("Terms", { exact: true }).click();
  await create();
  await expectMistake(page, "Seconds to pay", "Must be 1 to 86400, not 0.");
  await field(page, "Seconds to pay").fill("600");
  await create();

  await expect(fact(page, "Free")).toHaveText("20,000");
  const sale = await berth.call<Drop>("GET", "/v1/sales/tea");
  expect(sale).toMatchObject({ currency: "KWD", hold_seconds: 600, collect: ["email"], classes: [{ price: 1250 }] });
  expect(new Date(sale.opens_at)).toEqual(new Date("2099-07-01T10:00:00+01:00"));
  await page.goto("/console.html#/new");
  await expect(field(page, "Name")).toHaveValue("");
});

test("a train is created from the example, after a misspelt field and a used id are named", async ({ page, berth }) => {
  await berth.define("used", drop());
  await openConsole(page, "/new");
  await page.getByRole("radio", { name: "A train" }).check();
  const example = await field(page, "Definition").inputValue();
  const create = async (id: string, definition: string) => {
    await field(page, "Id").fill(id);
    await page
      .getByLabel("from a file")
      .setInputFiles({ name: "sale.json", mimeType: "application/json", buffer: Buffer.from(definition) });
    await expect(field(page, "Definition")).toHaveValue(definition);
    await button(page, "Create the sale").click();
  };
  await create("cut", example.slice(0, -1));
  await expectMistake(page, "Definition", /This is not JSON/);
  await create("typo", example.replace('"kind"', '"hold_secs": 5, "kind"'));
  await expectMistake(page, "Definition", /hold_secs/);
  await create("two words", example);
  await expectMistake(page, "Id", /letters, digits/);
  await create("used", example);
  await expectMistake(page, "Id", /Another sale has this id/);
  await create("morning", example);
  await expect(fact(page, "Free seat-legs")).toHaveText("128");
});

test("an edit is previewed before it is applied, and keeps what a colleague changed meanwhile", async ({
  page,
  berth,
}) => {
  await berth.define("lamp", drop({ description: "Old", metadata: { sku: "7" } }));
  await openConsole(page, "/sales/lamp/edit");
  await button(page, "Preview the change").click();
  await expect(page.getByRole("dialog")).toContainText("Nothing would change.");
  await button(page, "Go back").click();

  await field(page, "Price").fill("39");
  await field(page, "Stock").fill("2");
  await field(page, "Description").fill("");
  await button(page, "Preview the change").click();
  await button(page, "Apply the change").click();
  await expectMistake(page, "Stock", /block/);

  await field(page, "Stock").fill("8");
  await berth.operate("PATCH", "/sales/lamp", { name: "Renamed" });
  await button(page, "Preview the change").click();
  await expect(page.getByRole("table", { name: "Changes" }).locator("tbody tr")).toHaveText([
    "DescriptionOld—",
    "Class brass: Stock58",
    "Class brass: Price€49.90€39.00",
  ]);
  const read = () => berth.operate<Drop>("PATCH", "/sales/lamp", {});
  expect((await read()).classes).toMatchObject([{ price: 4990 }]);
  await button(page, "Apply the change").click();
  await expect(fact(page, "Free")).toHaveText("8");
  expect(await read()).toMatchObject({ name: "Renamed", metadata: { sku: "7" }, classes: [{ price: 3900, stock: 8 }] });
  expect((await read()).description ?? null).toBeNull();
});

test("an edit that would undo a colleague's is refused", async ({ page, berth }) => {
  await berth.define("lamp", drop());
  await openConsole(page, "/sales/lamp/edit");
  await field(page, "Price").fill("39");
  await berth.operate("PATCH", "/sales/lamp", { classes: [{ id: "brass", stock: 9, price: 5990 }] });
  await button(page, "Preview the change").click();
  await expect(page.getByRole("alert")).toContainText("Someone has changed the same part");
  await button(page, "Discard the changes").click();
  await expect(field(page, "Price")).toHaveValue("59.90");
});

test("a train's times keep their offsets, and the form's work carries over into JSON", async ({ page, berth }) => {
  await berth.define("night", train());
  await openConsole(page, "/sales/night/edit");
  await button(page, "Add an offer to class second").click();
  await field(page, "Offer id").fill("early");
  await field(page, "Percent of the full price").fill("80");
  await page.getByText("Stops", { exact: true }).click();
  await page.getByRole("group", { name: "Stop 1" }).getByLabel("Departs").fill(`${FIRST_DAY}T19:55`);
  await page.getByRole("radio", { name: "JSON" }).check();
  const definition = JSON.parse(await field(page, "Definition").inputValue());
  await field(page, "Definition").fill(JSON.stringify({ ...definition, metadata: { line: "EN" } }));
  await button(page, "Preview the change").click();
  await expect(page.getByRole("table", { name: "Changes" })).toContainText(
    /offer early: Percent.*80.*Stop 1: Departs.*19:40.*19:55.*metadata.line—EN/,
  );
  await button(page, "Apply the change").click();
  await expect(fact(page, "Full")).toBeVisible();

  const sale = await berth.operate<Train>("PATCH", "/sales/night", {});
  expect(sale.stops[0]?.departs_at).toBe(`${FIRST_DAY}T19:55:00+01:00`);
  expect(sale).toMatchObject({ metadata: { line: "EN" }, classes: [{ offers: [{ id: "early", percent: 80 }] }] });
});
