import { minorDigits, parseAmount } from "../../shared/money";
import { mistake } from "./form";

/** A decimal comma. One before exactly three digits may as well separate thousands, so it is left to be refused. */
const DECIMAL_COMMA = /,(?=\d{1,2}$)/;

/** The minor units of an amount that was typed into `field`. */
export function readAmount(text: string, currency: string, field: string): number {
  const amount = parseAmount(text.trim().replace(DECIMAL_COMMA, "."), currency);
  if (amount !== undefined) return amount;
  const digits = minorDigits(currency);
  const decimals = digits === 0 ? "no decimals" : `at most ${digits} decimals`;
  throw mistake(field, `an amount in ${currency} is a plain number with ${decimals}, and no mark between thousands`);
}
