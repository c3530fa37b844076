// Checking a page by axe's rules for WCAG 2.2 AA and good practice.

import { expect, type Page } from "@playwright/test";
import axe from "axe-core";

export const SCREENS = {
  desktop: { viewport: { width: 1280, height: 800 }, colorScheme: "light" },
  phone: { viewport: { width: 320, height: 640 }, colorScheme: "dark" },
} as const;

const TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];

/** Checks the page once `text` is on it. */
export async function check(page: Page, text: string): Promise<void> {
  await expect(page.getByText(text).first()).toBeVisible();
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(`axe.run({ runOnly: ${JSON.stringify(TAGS)} })`);
  expect
    .soft(
      violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      text,
    )
    .toEqual([]);
  const overflow = await page.locator("html").evaluate((root) => root.scrollWidth - root.clientWidth);
  expect.soft(overflow, `${text}: pixels of sideways scrolling`).toBe(0);
}
