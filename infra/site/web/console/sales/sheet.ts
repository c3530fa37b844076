// The passenger list and the order book as CSV, in the rows and columns of `berth export`.

import Papa from "papaparse";
import type { Item, Sale } from "../../shared/api/types";
import { sum } from "../../shared/money";
import { hasSeats, isLive, partsOf } from "../reservations/parts";
import { seatName } from "../text";
import type { Order } from "../types";

type Columns<Row> = Record<string, (row: Row, sale: Sale) => string | number | null | undefined>;

/** An order with only its journey and items in the exported sale. */
interface Share extends Order {
  /** The money of an order over several trains is in the first one's list, so that the lists add up. */
  hasTheMoney: boolean;
}

const JOURNEY: Columns<Share> = {
  from: ({ from }) => from?.name,
  departs_at: ({ from }) => from?.departs_at,
  to: ({ to }) => to?.name,
  arrives_at: ({ to }) => to?.arrives_at,
};

const CONTACT: Columns<Share> = {
  reference: ({ reference }) => code(reference),
  contact_name: ({ contact }) => code(contact?.name),
  email: ({ contact }) => contact?.email,
  phone: ({ contact }) => code(contact?.phone),
  address: ({ contact }) => code(contact?.address?.lines.join("\n")),
  city: ({ contact }) => code(contact?.address?.city),
  postal_code: ({ contact }) => code(contact?.address?.postal_code),
  region: ({ contact }) => code(contact?.address?.region),
  country: ({ contact }) => contact?.address?.country,
  metadata: ({ metadata }) => {
    // Named in order, or keys that look like numbers would come first.
    const keys = Object.keys(metadata ?? {}).sort();
    return keys.length > 0 ? JSON.stringify(metadata, keys) : "";
  },
};

const PASSENGER_COLUMNS: Columns<Share & { item: Item }> = {
  name: ({ item }) => item.passenger?.name,
  document: ({ item }) => item.passenger?.document,
  class: (order) => order.class,
  carriage: ({ item }) => item.carriage,
  seat: ({ item }) => item.seat,
  ...JOURNEY,
  state: ({ state }) => state,
  ticket: ({ item }) => item.ticket,
  amount: ({ item }) => item.amount,
  currency: ({ currency }) => currency,
  reservation: ({ reservation }) => reservation,
  order: ({ id }) => id,
  buyer: ({ buyer }) => buyer,
  type: ({ item }) => item.type,
  offer: ({ offer }) => offer,
  used_at: ({ item }) => item.used_at,
  ...CONTACT,
  seat_changes: ({ item: { moves = [] } }, sale) => {
    const stops = sale.kind === "train" ? sale.stops : [];
    return code(moves.map((move) => `${stops[move.at]?.name}: ${seatName(move)}`).join("; "));
  },
};

const ORDER_COLUMNS: Columns<Share> = {
  order: ({ id }) => id,
  reservation: ({ reservation }) => reservation,
  buyer: ({ buyer }) => buyer,
  state: ({ state }) => state,
  created_at: ({ created_at }) => created_at,
  class: (order) => order.class,
  ...JOURNEY,
  quantity: ({ items }) => items.length,
  amount: ({ hasTheMoney, amount }) => (hasTheMoney ? amount : ""),
  refunds: ({ hasTheMoney, refunds }) => (hasTheMoney ? sum(refunds.map(({ amount }) => amount)) : ""),
  currency: ({ currency }) => currency,
  types: ({ items }) => items.flatMap(({ type }) => type ?? []).join(" "),
  offer: ({ offer }) => offer,
  ...CONTACT,
  replaces: ({ replaces }) => replaces,
  replaced_by: ({ replaced_by }) => replaced_by,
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

function sharesOf(sale: Sale, orders: Order[]): Share[] {
  return orders.map((order) => ({
    ...order,
    ...partsOf(order).find((part) => part.sale === sale.id),
    hasTheMoney: order.sale === sale.id,
  }));
}

function sheet<Row>(sale: Sale, columns: Columns<Row>, rows: Row[]): string {
  const cellsOf = (row: Row) =>
    Object.values(columns).map((cell) => String(cell(row, sale) ?? "").replace(BEFORE_FORMULA, "$&'"));
  return `${BYTE_ORDER_MARK}${Papa.unparse([Object.keys(columns), ...rows.map(cellsOf)])}\r\n`;
}

/** One row for each seat or unit of the sale that is held or confirmed now. */
export function passengerSheet(sale: Sale, orders: Order[]): string {
  const shares = sharesOf(sale, orders.filter(hasSeats));
  const rows = shares.flatMap((share) => share.items.filter(isLive).map((item) => ({ ...share, item })));
  return sheet(sale, PASSENGER_COLUMNS, rows);
}

/** One row for each order, in any state. */
export function orderSheet(sale: Sale, orders: Order[]): string {
  return sheet(sale, ORDER_COLUMNS, sharesOf(sale, orders));
}
