// A journey as an iCalendar file (RFC 5545), with one event for each train.

import type { Reservation } from "../../shared/api/types";
import { serverNow } from "../../shared/clock";
import { isValid, segmentOf, segmentsOf } from "../../shared/rights";
import { words } from "../../shared/words";
import type { Sales } from "./sales";

/** With the space that starts a continued line, the standard's 75. */
const LINE_BYTES = 74;

type CalendarEvent = Record<string, string>;

/** A file that is fetched again after a delay has the same ids, and so moves the events that are there. */
export function eventsOf(reservation: Reservation, sales: Sales): CalendarEvent[] {
  const { seats, reservation: text } = words();
  return segmentsOf(reservation).flatMap((segment, index) => {
    const { from, to } = segment;
    const items = reservation.items.filter((item) => isValid(item) && segmentOf(reservation, item) === segment);
    if (!from?.departs_at || !to?.arrives_at || items.length === 0) return [];
    const sale = sales[segment.sale];
    const places = items.map(({ carriage = "", seat = "" }) => seats.place(carriage, seat));
    return {
      UID: `${reservation.id}-${index}@${location.hostname}`,
      SEQUENCE: String(sale?.revision ?? 0),
      DTSTAMP: utc(serverNow()),
      DTSTART: utc(from.departs_at),
      DTEND: utc(to.arrives_at),
      SUMMARY: escaped(`${sale?.name ?? segment.sale}: ${from.name} → ${to.name}`),
      LOCATION: escaped(from.name),
      DESCRIPTION: escaped([...places, `${text.reference} ${reservation.reference}`].join("\n")),
      URL: location.href,
    };
  });
}

export function downloadCalendar(events: CalendarEvent[], name: string): void {
  const lines = [
    "BEGIN:VCALENDAR",
    "VERSION:2.0",
    "PRODID:-//Berth//Storefront//EN",
    ...events.flatMap((event) => [
      "BEGIN:VEVENT",
      ...Object.entries(event).map((pair) => pair.join(":")),
      "END:VEVENT",
    ]),
    "END:VCALENDAR",
  ];
  const link = document.createElement("a");
  link.href = `data:text/calendar;charset=utf-8,${encodeURIComponent(lines.map(folded).join(""))}`;
  link.download = `${name}.ics`;
  link.click();
}

function utc(time: string | number): string {
  return new Date(time).toISOString().replaceAll(/[-:]|\.\d+/g, "");
}

function escaped(text: string): string {
  return text.replaceAll(/[\\;,]/g, "\\$&").replaceAll(/\r\n?|\n/g, "\\n");
}

function folded(line: string): string {
  let text = "";
  let bytes = 0;
  for (const character of line) {
    const size = new TextEncoder().encode(character).length;
    if (bytes + size > LINE_BYTES) {
      text += "\r\n ";
      bytes = 0;
    }
    text += character;
    bytes += size;
  }
  return `${text}\r\n`;
}
