// A stop's times are shown as the station's own clock reads them, wherever the reader is. RFC 3339 text
// starts with that reading, so it is cut out rather than converted. Other times are in the reader's zone.

import { locale, words } from "./words";

const DAY_MS = 86_400_000;

export function stopClock(time: string): string {
  return time.slice(11, 16);
}

/** As `2030-03-06`. */
export function stopDate(time: string): string {
  return time.slice(0, 10);
}

/** The date of a stop's time, or a bare date, in words. */
export function stopDay(time: string): string {
  const style = { weekday: "short", day: "numeric", month: "short", year: "numeric", timeZone: "UTC" } as const;
  return new Date(stopDate(time)).toLocaleDateString(locale(), style);
}

/** The same without the year, for where room is short. */
export function shortDay(time: string): string {
  const style = { weekday: "short", day: "numeric", month: "short", timeZone: "UTC" } as const;
  return new Date(stopDate(time)).toLocaleDateString(locale(), style);
}

/** The date at the instant `ms`, in the offset that a stop's `time` has. */
export function dateAtStop(time: string, ms: number): string {
  const offsetMs = Date.parse(`${time.slice(0, 16)}Z`) - Math.floor(Date.parse(time) / 60_000) * 60_000;
  return stopDate(new Date(ms + offsetMs).toISOString());
}

export function daysBetween(departure: string, arrival: string): number {
  return (Date.parse(stopDate(arrival)) - Date.parse(stopDate(departure))) / DAY_MS;
}

export function addDays(date: string, days: number): string {
  return stopDate(new Date(Date.parse(date) + days * DAY_MS).toISOString());
}

/** An instant on the reader's wall clock, as a `datetime-local` field wants it. */
export function wallClock(ms: number): string {
  return new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function moment(time: string, timeStyle: "short" | "medium" = "short"): string {
  return new Date(time).toLocaleString(locale(), { dateStyle: "medium", timeStyle, hourCycle: "h23" });
}

/** As "2 h 5 min". */
export function span(seconds: number): string {
  const { hours, minutes, seconds: short } = words().time;
  if (seconds < 60) return short(seconds);
  const [h, m] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return [h > 0 && hours(h), m > 0 && minutes(m)].filter(Boolean).join(" ");
}

/** As "04:59", "1:04:59" or "2 d 01:04:59". */
export function countdown(seconds: number): string {
  const two = (value: number) => String(Math.floor(value)).padStart(2, "0");
  const [days, hours] = [Math.floor(seconds / 86_400), Math.floor(seconds / 3600) % 24];
  const rest = `${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
  if (days > 0) return `${words().time.days(days)} ${two(hours)}:${rest}`;
  return hours > 0 ? `${hours}:${rest}` : rest;
}
