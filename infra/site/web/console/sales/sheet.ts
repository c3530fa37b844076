// The passenger list as CSV, in the columns of `berth export`.

import Papa from "papaparse";
import type { Item, Sale } from "../../shared/api/types";
import { isLive, partsOf } from "../reservations/parts";
import { seatName } from "../text";
import type { Order } from "../types";

const COLUMNS: Record<string, (order: Order, item: Item, sale: Sale) => string | number | null | undefined> = {
  name: (_, item) => item.passenger?.name,
  document: (_, item) => item.passenger?.document,
  class: (order) => order.class,
  carriage: (_, item) => item.carriage,
  seat: (_, item) => item.seat,
  from: (order) => order.from?.name,
  departs_at: (order) => order.from?.departs_at,
  to: (order) => order.to?.name,
  arrives_at: (order) => order.to?.arrives_at,
  state: (order) => order.state,
  ticket: (_, item) => item.ticket,
  amount: (_, item) => item.amount,
  currency: (order) => order.currency,
  reservation: (order) => order.reservation,
  order: (order) => order.id,
  buyer: (order) => order.buyer,
  type: (_, item) => item.type,
  offer: (order) => order.offer,
  used_at: (_, item) => item.used_at,
  reference: (order) => code(order.reference),
  contact_name: ({ contact }) => code(contact?.name),
  email: ({ contact }) => contact?.email,
  phone: ({ contact }) => code(contact?.phone),
  address: ({ contact }) => code(contact?.address?.lines.join("\n")),
  city: ({ contact }) => code(contact?.address?.city),
  postal_code: ({ contact }) => code(contact?.address?.postal_code),
  region: ({ contact }) => code(contact?.address?.region),
  country: ({ contact }) => contact?.address?.country,
  metadata: ({ metadata }) => (Object.keys(metadata ?? {}).length > 0 ? JSON.stringify(metadata) : ""),
  seat_changes: (_, { moves = [] }, sale) =>
    code(moves.map((move) => `${sale.kind === "train" && sale.stops[move.at]?.name}: ${seatName(move)}`).join("; ")),
};

/**
 * The place just before a formula's first sign, full-width forms included. A spreadsheet set to another separator
 * starts a cell at a semicolon, tab or line break despite the quotes, which Papa's own escaping does not cover.
 */
const BEFORE_FORMULA = /(?:^|[;\t\r\n])[\s\p{Cc}"]*(?=[-=+@－＝＋＠])/gu;

/** What a spreadsheet may take for a number, a date or a time. */
const NUMERIC = /^(?=.*\p{N})[\p{N} .,\-+/:()%eE]+$/u;

/** A number that it shows as it is. Excel turns a longer one into 4.91511E+12. */
const SURVIVES = /^[1-9]\d{0,10}$/;

/** Keeps a phone number or a postal code as text. */
function code(text?: string | null): string | null | undefined {
  return text && NUMERIC.test(text) && !SURVIVES.test(text) ? `'${text}` : text;
}

/** Without it Excel reads the file in a legacy code page. */
const BYTE_ORDER_MARK = "\uFEFF";

/** An order on several trains, as one order for each of its journeys in this sale. */
function within(sale: string, order: Order): Order[] {
  const own = partsOf(order).filter((part) => part.sale === sale);
  return own.map((part) => ({ ...order, ...part }));
}

/** One row for each seat or unit of the sale that is held or confirmed now. */
export function passengerSheet(sale: Sale, orders: Order[]): string {
  const row = (order: Order, item: Item) =>
    Object.values(COLUMNS).map((cell) => String(cell(order, item, sale) ?? "").replace(BEFORE_FORMULA, "$&'"));
  const rows = orders
    .filter(({ state }) => ["held", "confirmed", "exchanged"].includes(state))
    .flatMap((order) => within(sale.id, order))
    .flatMap((order) => order.items.filter(isLive).map((item) => row(order, item)));
  return `${BYTE_ORDER_MARK}${Papa.unparse([Object.keys(COLUMNS), ...rows])}\r\n`;
}
