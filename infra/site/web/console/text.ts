// Small pieces of the console's English.

import type { Item } from "../shared/api/types";
import { stopClock, stopDay } from "../shared/times";
import { count } from "../shared/words";

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** One of the API's codes, such as `late_payment`, as "Late payment". */
export function inWords(code: string): string {
  return capitalised(code.replaceAll("_", " "));
}

/** As "1 seat" or "1,200 seats". */
export function counted(number: number, one: string, many = `${one}s`): string {
  return `${count(number)} ${number === 1 ? one : many}`;
}

/** A stop's date and time, by its own clock. */
export function stopMoment(time: string): string {
  return `${stopDay(time)}, ${stopClock(time)}`;
}

/** The time of day on the reader's clock, to the second. */
export function timeOfDay(time: string | number): string {
  return new Date(time).toLocaleTimeString("en-GB");
}

export function seatName({ carriage, seat }: { carriage?: string | null; seat?: string | null }): string {
  return `${carriage}/${seat}`;
}

/** As "1/4A", or "1/4A then 2/9C" for a passenger who changes seats. */
export function seatNames(item: Item): string {
  return [item, ...(item.moves ?? [])].map(seatName).join(" then ");
}
