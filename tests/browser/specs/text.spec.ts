// What users write stays what they wrote: on both pages, and in a spreadsheet.

import { readFile } from "node:fs/promises";
import { parse } from "csv-parse/sync";
import { carriages, FIRST_DAY, run, train } from "../support/sales";
import { button, fact, openConsole, pay, signIn } from "../support/steps";
import { expect, test } from "../support/test";

const MARKUP = "<img src=x onerror=alert(1)>";

test("markup in a name shows as text in the storefront and the console", async ({ page, otherPage, berth }) => {
  await berth.define("night", train({ name: `<b>${MARKUP}` }));
  await signIn(page, "/#/sales/night");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`<b>${MARKUP}`);
  await page.getByLabel("Name", { exact: true }).fill(MARKUP);
  await button(page, "Buy").click();
  await pay(page);
  await expect(fact(page.getByRole("article"), "Passenger")).toHaveText(MARKUP);

  await openConsole(otherPage, "/sales/night");
  await expect(otherPage.getByRole("heading", { level: 1 })).toHaveText(`<b>${MARKUP}`);
  await otherPage.getByRole("table", { name: "Orders" }).getByRole("link").click();
  await expect(otherPage.getByRole("table", { name: "Items" })).toContainText(MARKUP);
  for (const each of [page, otherPage]) await expect(each.locator("main img, main b")).toHaveCount(0);
});

test("the export keeps every script, lets no cell be a formula, and matches the command's", async ({ page, berth }) => {
  const cells = {
    乘客甲: "乘客甲",
    راكب: "راكب",
    यात्री: "यात्री",
    'a "quote", and\na line': 'a "quote", and\na line',
    "=1+1": "'=1+1",
    "@A1": "'@A1",
    "＝1+1": "'＝1+1",
    "a;-1+1": "a;'-1+1",
    "a\n+1": "a\n'+1",
  };
  const classes = carriages(16).map((only) => ({ ...only, offers: [{ id: "early", percent: 80 }] }));
  await berth.define("night", train({ limit_per_buyer: 0, classes, passenger_types: [{ id: "child", percent: 50 }] }));
  await berth.buy("night", "buyer", { passengers: Object.keys(cells).map((name) => ({ name })) });
  const address = { lines: ["=A1", "2"], city: "Gießen", postal_code: "01234", region: "12", country: "DE" };
  const contact = { name: "-Ann", email: "ann@example.com", phone: "+49 30 1234", address };
  const { items } = await berth.buy("night", "ann", {
    passengers: [{ name: "Ann", type: "child" }],
    offer: "early",
    contact,
    metadata: { a: "1;=2", 9: "nine", 10: "ten" },
  });
  await berth.operate("POST", "/sales/night/check-ins", { ticket: items[0]?.ticket });
  const gone = await berth.buy("night", "other", { passengers: [{ name: "refunded" }] });
  await berth.operate("POST", `/reservations/${gone.id}/refund`, {});

  await openConsole(page, "/sales/night");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export passengers").click()]);
  expect(download.suggestedFilename()).toBe("night.csv");
  const file = await readFile(await download.path());
  expect([...file.subarray(0, 3)]).toEqual([0xef, 0xbb, 0xbf]);
  const rows = (csv: Buffer | string) => parse<Record<string, string>>(csv, { bom: true, columns: true });
  const of = (buyer: string) => rows(file).filter((row) => row.buyer === buyer);
  expect(of("buyer").map(({ name }) => name)).toEqual(Object.values(cells));
  expect(of("ann")).toMatchObject([{ phone: "'+49 30 1234", postal_code: "'01234", address: "'=A1\n2", region: "12" }]);
  expect(of("ann")).toMatchObject([{ type: "child", offer: "early", used_at: expect.stringContaining("T") }]);
  expect(of("other")).toEqual([]);
  expect(rows(file)).toEqual(rows(await berth.command("export", "night")));

  const [orders] = await Promise.all([page.waitForEvent("download"), button(page, "Export orders").click()]);
  expect(orders.suggestedFilename()).toBe("night-orders.csv");
  expect(await readFile(await orders.path(), "utf8")).toBe(await berth.command("export", "night", "--list", "orders"));
});

test.describe("in a Chinese browser", () => {
  test.use({ locale: "zh-CN", timezoneId: "Asia/Shanghai" });

  test("the storefront speaks Chinese until the reader chooses English", async ({ page, berth }) => {
    await berth.define("night", train({ limit_per_buyer: 1 }));
    await berth.buy("night", "买家");
    await page.goto("/#/sales/night");
    await expect(page.locator("html")).toHaveAttribute("lang", "zh-Hans");
    await expect(fact(page, "日期")).toContainText("2099年3月6日");
    await button(page, "登录后购买").click();
    await page.getByLabel("您的名字").fill("买家");
    await page.keyboard.press("Enter");
    await button(page, "立即购买").click();
    await expect(page.getByRole("alert")).toHaveText("加上您已有的预订，已超过每人限购数量。");

    await button(page, "English").click();
    await expect(page.getByRole("main")).not.toContainText(/\p{Script=Han}/u);
    await page.reload();
    await expect(button(page, "Buy")).toBeVisible();
  });
});

test.describe("on a screen of 320 pixels", () => {
  test.use({ viewport: { width: 320, height: 640 } });

  /** The Latin words that run over two lines. */
  function brokenWords(main: Element): string[] {
    const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
    const broken: string[] = [];
    while (walker.nextNode()) {
      for (const { 0: word, index } of (walker.currentNode.textContent ?? "").matchAll(/\p{Script=Latin}{2,16}/gu)) {
        const range = new Range();
        range.setStart(walker.currentNode, index);
        range.setEnd(walker.currentNode, index + word.length);
        if (range.getClientRects().length > 1 && !walker.currentNode.parentElement?.closest("code")) broken.push(word);
      }
    }
    return broken;
  }

  test("no word breaks, and Chinese goes all the way through the checkout", async ({ page, berth }) => {
    await berth.define("day", run("Intercity", ["Saarbrücken", "08:00"], ["Braunschweig", "13:45"], 9900));
    await signIn(page, "/");
    const expectWhole = async (shown: string) => {
      await expect(page.getByText(shown).first()).toBeVisible();
      expect(await page.locator("body").evaluate(brokenWords), shown).toEqual([]);
    };
    await expectWhole("Braunschweig");
    await page.goto(`/#/journeys?from=Saarbrücken&to=Braunschweig&date=${FIRST_DAY}`);
    await expectWhole("4 left");
    await page.getByRole("link", { name: "Second class" }).click();
    await expectWhole("Your order");

    await button(page, "中文").click();
    await button(page, "立即购买").click();
    await button(page, /^支付 /).click();
    await page.waitForURL("**/dev/checkout/**");
    await expect(page.getByRole("heading")).toHaveText("模拟收银台");
    await expect(page.getByRole("main")).not.toContainText(/[a-z]/);
    await button(page, "支付").click();
    await expect(page.getByRole("article")).toBeVisible();
    await expectWhole("购买成功");
  });
});
