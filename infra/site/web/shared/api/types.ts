// The parts of the API's answers that the site reads. States and codes are open sets, so they are strings.

export interface Page<T> {
  items: T[];
  next: string | null;
}

export interface Stop {
  name: string;
  code?: string;
  arrives_at?: string;
  departs_at?: string;
  board?: boolean;
  alight?: boolean;
}

/** One end of a journey. */
export interface Call extends Stop {
  index: number;
}

export interface Carriage {
  name: string;
  seats: number;
  layout?: string;
}

interface SaleTerms {
  id: string;
  name: string;
  currency: string;
  state: string;
  cancel_reason?: string | null;
  revision: number;
  paused: boolean;
  opens_at: string;
  closes_at?: string | null;
  hold_seconds: number;
  limit_per_buyer: number;
  refundable: boolean;
  refund_fee_percent: number;
  spread_seconds: number;
  challenge: string;
}

export interface Train extends SaleTerms {
  kind: "train";
  real_name: boolean;
  stops: Stop[];
  classes: { id: string; carriages: Carriage[] }[];
}

export interface Drop extends SaleTerms {
  kind: "goods";
  classes: { id: string; stock: number; price: number }[];
}

export type Sale = Train | Drop;

/** What is left of a class, and the price of one item of it. */
export interface Offer {
  id: string;
  available: number;
  exact: boolean;
  price: number;
}

export interface Availability {
  as_of: string;
  classes: Offer[];
}

export interface Journey {
  sale: string;
  name: string;
  currency: string;
  state: string;
  from: Call;
  to: Call;
  classes: Offer[];
}

export interface Seat {
  carriage: string;
  seat: string;
}

export interface Passenger {
  name: string;
  document?: string;
}

/** What a sell request asks for. */
export interface SellBody {
  class: string;
  quantity: number;
  /** The total that the buyer was shown. The API sells at no other. */
  amount?: number;
  from?: number;
  to?: number;
  passengers?: Passenger[];
  seats?: Seat[];
  preference?: "window" | "aisle";
}

export interface Item extends Partial<Seat> {
  passenger?: Passenger | null;
  amount: number;
  ticket: string | null;
  /** In a sale with `signed_tickets`. */
  signed_ticket?: string | null;
  used_at?: string | null;
  /** The passenger's type. */
  type?: string | null;
  refunded: boolean;
}

export interface Money {
  amount: number;
  currency: string;
}

export interface Refund extends Money {
  id: string;
  reservation: string;
  payment_id: string;
  reason: string;
  state: string;
}

/** What a reservation and its order have in common. */
export interface Purchase extends Money {
  id: string;
  sale: string;
  state: string;
  class: string;
  created_at: string;
  from?: Call;
  to?: Call;
  items: Item[];
  refunds: Refund[];
}

export interface Reservation extends Purchase {
  expires_at: string;
  order: { id: string } | null;
  disrupted: boolean;
  free_refund_until?: string | null;
  refundable: boolean;
  refund_fee_percent: number;
}
