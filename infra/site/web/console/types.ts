// The answers that only staff get.

import type { Call, Money, Refund, Reservation, Sale, Seat, Train } from "../shared/api/types";

/** What each part of a sale's page is given. */
export interface SaleProps {
  sale: Sale;
  /** Takes the sale from a write's answer. */
  onChange(sale: Sale): void;
}

export interface TrainProps {
  train: Train;
  onChange(sale: Sale): void;
}

/** What a reservation and its order both say. */
export type Booking = Omit<Reservation, "order">;

/** A sale in the operator's list. One whose state is `unreadable` has nothing but that and its id. */
export interface SaleRow {
  id: string;
  state: string;
  name?: string | null;
  paused?: boolean | null;
  listed?: boolean | null;
  opens_at?: string | null;
  departs_at?: string | null;
}

export interface Order extends Booking {
  reservation: string;
  buyer: string;
  metadata?: Record<string, string> | null;
}

export interface Payment extends Money {
  payment_id: string;
  provider: string;
  received_at: string;
  applied: boolean;
  /** In an exchange: how much of it came from the old reservation, or went on to the new one. */
  brought?: number;
  passed_on?: number;
}

export interface FullReservation extends Reservation {
  buyer: string;
  payments: Payment[];
  history: { at: string; event: string; detail?: string; by?: string }[];
  metadata?: Record<string, string> | null;
}

export interface OpenRefund extends Refund {
  provider: string;
  /** Berth is sending it through the provider. */
  automatic: boolean;
}

/** Who has a seat between two stops, given by their indexes. */
export interface Owner {
  /** A block has none. */
  reservation?: string | null;
  from: number;
  to: number;
  state: string;
}

/** A seat, or a unit of goods, which is a seat with one leg. */
export interface OwnedSeat {
  class: string;
  index: number;
  carriage?: string;
  seat?: string;
  owners: Owner[];
}

export interface Finding {
  rule: string;
  subject: string;
  detail: string;
}

export interface Report {
  ok: boolean;
  seats: number;
  reservations: number;
  orders: number;
  money: Record<string, { taken: number; kept: number; refunded: number; due: number }>;
  damage: Finding[];
  in_flight: Finding[];
}

export interface Job {
  id: string;
  kind: string;
  state: string;
  done: number;
  failed: { reservation: string; code: string }[];
  more_failed: number;
}

export interface Block {
  id: string;
  class: string;
  from?: Call;
  to?: Call;
  items: Partial<Seat>[];
  note: string | null;
  until: string | null;
}

/** An entry of a waiting list. */
export interface Waiter {
  id: string;
  buyer: string;
  class: string;
  from?: Call;
  to?: Call;
  quantity: number;
  joined_at: string;
  state: string;
  reservation: string | null;
  reason: string | null;
}

export interface LedgerEntry extends Money {
  id: string;
  at: string;
  kind: string;
  provider: string;
  payment_id: string;
  reservation: string;
  sale: string;
  by: string | null;
}

export interface Webhook {
  id: string;
  url: string;
  types: string[];
  all_types: boolean;
  last_success_at: string | null;
  last_failure_at: string | null;
  last_failure: string | null;
  failing_since: string | null;
}
