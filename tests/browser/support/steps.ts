// What a person does on the pages, found as a screen reader would find it.

import { expect, type Locator, type Page } from "@playwright/test";
import jsQR from "jsqr";
import { PNG } from "pngjs";

export const SELL = "**/v1/sales/*/sell/*";

export function button(within: Page | Locator, name: string | RegExp): Locator {
  return within.getByRole("button", { name, exact: true });
}

export async function signIn(page: Page, address: string, name = "buyer"): Promise<void> {
  await page.goto(address);
  await button(page.getByRole("banner"), "Sign in").click();
  await page.getByLabel("Your name").fill(name);
  await page.keyboard.press("Enter");
  await expect(button(page, "Sign out")).toBeVisible();
}

export function openConsole(page: Page, route = "/"): Promise<void> {
  return signIn(page, `/console.html#${route}`, "operator");
}

export async function expectReservation(page: Page): Promise<void> {
  await expect(page.getByRole("heading", { name: "Your reservation" })).toBeVisible();
}

/** From a held reservation, through the pretend checkout, and back. */
export async function pay(page: Page): Promise<void> {
  await button(page, /^Pay /).click();
  await page.waitForURL("**/dev/checkout/**");
  await button(page, /^Pay/).click();
  await expectReservation(page);
}

/** The value beside a name in a list of facts. */
export function fact(within: Page | Locator, name: string): Locator {
  return within.getByRole("term").getByText(name, { exact: true }).locator("xpath=following-sibling::dd");
}

/** Reads a ticket's QR code from the screen, as a scanner would. */
export async function scan(ticket: Locator): Promise<string | undefined> {
  const { data, width, height } = PNG.sync.read(await ticket.getByRole("img").screenshot());
  return jsQR(new Uint8ClampedArray(data), width, height)?.data;
}

/** A refusal in the API's form, for answers that a healthy local server never gives. */
export function refusal(status: number, code: string, headers: Record<string, string> = {}) {
  return { status, headers, contentType: "application/problem+json", json: { status, code, detail: `about ${code}` } };
}

/** Runs the page's timers ahead until `locator` shows. The page's clock must have been installed. */
export async function hurryUntil(page: Page, locator: Locator): Promise<void> {
  const step = async () => {
    await page.clock.fastForward(15_000);
    return locator.isVisible();
  };
  await expect.poll(step, { intervals: [30] }).toBe(true);
}

export function seat(within: Page | Locator, name: string): Locator {
  return button(within, new RegExp(`^${name},`));
}
