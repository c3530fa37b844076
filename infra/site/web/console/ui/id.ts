// The id of a sale or a webhook. It goes into the request's path, so the page checks it first.

import { mistake } from "./form";

export const ID_RULE = "Up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit.";

export function isId(text: string): boolean {
  return /^[A-Za-z0-9][\w.-]{0,63}$/.test(text);
}

export function checkId(text = ""): string {
  if (isId(text)) return text;
  throw mistake("id", text ? `must be ${ID_RULE.toLowerCase()}` : "is needed");
}
