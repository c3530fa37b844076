// Amounts are whole minor units. They pass to and from decimal text without ever being a fraction.

import { locale } from "./words";

/** By ISO 4217, as the API counts. `Intl` goes by what is usual in shops, and differs for IDR, IQD and others. */
export function minorDigits(currency: string): number {
  return UNUSUAL_MINOR_DIGITS[currency] ?? 2;
}

export function decimal(amount: number, currency: string): string {
  const digits = minorDigits(currency);
  const text = String(amount).padStart(digits + 1, "0");
  return digits === 0 ? text : `${text.slice(0, -digits)}.${text.slice(-digits)}`;
}

/** Undefined unless `text` is a plain amount with no more decimals than the currency has. */
export function parseAmount(text: string, currency: string): number | undefined {
  const digits = minorDigits(currency);
  const [, whole, fraction = ""] = text.trim().match(/^(\d{1,13})(?:\.(\d+))?$/) ?? [];
  return whole === undefined || fraction.length > digits ? undefined : Number(whole + fraction.padEnd(digits, "0"));
}

export function money(amount: number, currency: string): string {
  const digits = minorDigits(currency);
  const style = { style: "currency", currency } as const;
  // Shops leave out the decimals of such as the rupiah, which are then shown only if there are any.
  const usuallyWhole = new Intl.NumberFormat(locale(), style).resolvedOptions().maximumFractionDigits === 0;
  const format = new Intl.NumberFormat(locale(), {
    ...style,
    minimumFractionDigits: usuallyWhole && amount % 10 ** digits === 0 ? 0 : digits,
    maximumFractionDigits: digits,
  });
  return format.format(decimal(amount, currency) as Intl.StringNumericLiteral);
}

/** The part of one item's price that a refund keeps, rounded down as the API does. */
export function refundFee(amount: number, percent: number): number {
  return Number((BigInt(amount) * BigInt(percent)) / 100n);
}

/** A fare at an offer's and a passenger type's percent, rounded down once as the API does. */
export function priceAt(fare: number, offerPercent = 100, typePercent = 100): number {
  return Number((BigInt(fare) * BigInt(offerPercent) * BigInt(typePercent)) / 10_000n);
}

export function sum(amounts: number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}
