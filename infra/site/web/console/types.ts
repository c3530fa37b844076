// The answers that only an operator gets.

import type { Money, Purchase, Refund, Reservation } from "../shared/api/types";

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

export interface Order extends Purchase {
  reservation: string;
  buyer: string;
  reference: string;
  offer?: string | null;
  contact?: Contact | null;
  metadata?: Record<string, string> | null;
}

export interface Contact {
  name?: string | null;
  email?: string | null;
  phone?: string | null;
  address?: {
    lines: string[];
    city: string;
    postal_code?: string | null;
    region?: string | null;
    country: string;
  } | null;
}

export interface FullReservation extends Reservation {
  buyer: string;
  payments: (Money & { payment_id: string; provider: string; received_at: string; applied: boolean })[];
  history: { at: string; event: string; detail?: string }[];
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
