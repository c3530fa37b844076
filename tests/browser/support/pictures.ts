// What the pictures of docs/images are made with.

import type { Page } from "@playwright/test";
import type { Page as List, Money } from "../../../infra/site/web/shared/api/types";
import type { Berth } from "./berth";

export const IMAGES = `${import.meta.dirname}/../../../docs/images`;
export const HEIGHT = 770;

/** A crowd takes most of the train, and most of the crowd pays. */
export async function fill(berth: Berth, sale: string): Promise<void> {
  await berth.command("rush", sale, "--buyers", "640", "--concurrency", "4", "--seed", "1");
  const orders = await berth.operate<List<Money & { reservation: string }>>("GET", `/sales/${sale}/orders?limit=1000`);
  for (const { reservation, amount, currency } of orders.items.filter((_, index) => index % 5 > 0)) {
    await berth.operate("POST", `/reservations/${reservation}/payments`, { payment_id: reservation, amount, currency });
  }
}

/** The window as it is now, as an element for a page of pictures. */
export async function framed(page: Page): Promise<string> {
  await page.mouse.move(0, 0);
  await page.getByRole("main").evaluate((main) => main.focus({ preventScroll: true }));
  const png = (await page.screenshot({ animations: "disabled" })).toString("base64");
  return `<img src="data:image/png;base64,${png}" style="border: 1px solid #c9c7bd; border-radius: 16px">`;
}

/** Saves windows side by side, using `canvas` to lay them out. */
export async function saveRow(canvas: Page, windows: string[], file: string): Promise<void> {
  await canvas.setViewportSize({ width: 1600, height: HEIGHT + 2 });
  await canvas.setContent(`<p style="display: flex; gap: 20px; width: fit-content">${windows.join("")}</p>`);
  await canvas.locator("p").screenshot({ path: `${IMAGES}/${file}`, omitBackground: true });
}
