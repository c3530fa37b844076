export interface Page<T> {
  items: T[];
  next: string | null;
}

export interface Stop {
  name: string;
  code?: string;
  /** The same in every sale that calls there. */
  station?: string;
  arrives_at?: string;
  departs_at?: string;
  board?: boolean;
  alight?: boolean;
}

/** One end of a journey. */
export interface Call extends Stop {
  index: number;
  /** In a reservation: the time that was bought, if it has moved since. */
  was_departs_at?: string;
  was_arrives_at?: string;
}

export interface Station {
  name: string;
  code?: string;
  station?: string;
  /** Tells namesakes apart. */
  hint?: string;
}

export interface Carriage {
  name: string;
  seats: number;
  layout?: string;
  seat_names?: string[];
  withdrawn?: boolean;
}

/** Whether what was bought can be given back or changed, and at what cost. */
export interface FareTerms {
  refundable: boolean;
  refund_fee_percent: number;
  exchangeable: boolean;
  /** For each item. */
  exchange_fee: number;
}

/** A passenger type or an offer: a share of the fare. */
export interface Rate {
  id: string;
  name?: string | null;
  percent: number;
}

export interface ClassOffer extends Rate, Partial<FareTerms> {
  quota?: number | null;
  until_seconds_before_departure?: number | null;
}

export interface SaleClass {
  id: string;
  name?: string | null;
  withdrawn?: boolean;
  offers?: ClassOffer[];
}

export type ContactField = "email" | "phone" | "address";

interface SaleTerms extends Omit<FareTerms, "exchangeable"> {
  id: string;
  name: string;
  description?: string | null;
  image_url?: string | null;
  currency: string;
  state: string;
  cancel_reason?: string | null;
  revision: number;
  paused: boolean;
  opens_at: string;
  closes_at?: string | null;
  hold_seconds: number;
  limit_per_buyer: number;
  /** As `refundable` unless it is given. */
  exchangeable?: boolean | null;
  spread_seconds: number;
  challenge: string;
  passenger_types?: Rate[];
  collect?: ContactField[];
  waitlist?: boolean;
  offer_seconds?: number | null;
}

export interface Train extends SaleTerms {
  kind: "train";
  real_name: boolean;
  stops: Stop[];
  classes: (SaleClass & { carriages: Carriage[] })[];
}

export interface Drop extends SaleTerms {
  kind: "goods";
  classes: (SaleClass & { stock: number; price: number })[];
}

export type Sale = Train | Drop;

export interface OfferAvailability extends FareTerms {
  id: string;
  name?: string | null;
  available: number;
  price: number;
}

/** What is left of a class, and the plain price of one item of it. */
export interface ClassAvailability {
  id: string;
  name?: string | null;
  available: number;
  exact: boolean;
  price: number;
  offers?: OfferAvailability[];
  /** No seat is free throughout, but one change of seat would do. */
  with_seat_change?: boolean;
}

export interface Availability {
  as_of: string;
  /** These two are the sale's. */
  revision: number;
  state: string;
  classes: ClassAvailability[];
}

export interface Journey {
  sale: string;
  name: string;
  currency: string;
  state: string;
  from: Call;
  to: Call;
  classes: ClassAvailability[];
}

/** A journey with a change of train. */
export interface Connection {
  segments: Journey[];
  /** The first train goes on as the second. */
  in_seat?: boolean;
}

export interface Seat {
  carriage: string;
  seat: string;
}

export interface Passenger {
  name: string;
  document?: string;
}

export interface Address {
  lines: string[];
  city: string;
  postal_code?: string | null;
  region?: string | null;
  country: string;
}

export interface Contact {
  name?: string | null;
  email?: string | null;
  phone?: string | null;
  address?: Address | null;
}

/** What a sell request asks of one sale. */
export interface Wanted {
  class?: string;
  from?: number;
  to?: number;
  offer?: string;
  seats?: Seat[];
}

/** What a sell request asks for. */
export interface SellBody extends Wanted {
  quantity?: number;
  /** The total that the buyer was shown. The API sells at no other. */
  amount?: number;
  passengers?: (Partial<Passenger> & { type?: string })[];
  preference?: "window" | "aisle";
  seat_changes?: number;
  /** Further trains. Each sale's sell URL takes the place of its id as the request is sent. */
  then?: (Wanted & { sale: string })[];
  /** The reservation to exchange. */
  replaces?: string;
  contact?: Contact;
  metadata?: Record<string, string>;
}

export interface Quote extends Money, FareTerms {
  items: { amount: number }[];
  segments: Segment[];
  /** In an exchange: what the old items are worth, the fee, and what would be paid back. */
  credit?: number;
  fee?: number;
  refund?: number;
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
  exchanged?: boolean;
  /** The index of its train among the reservation's `segments`. */
  segment?: number;
  /** Its later seats, each from the stop with the index `at`. */
  moves?: (Seat & { at: number })[];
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

/** One train of a reservation, or its goods. */
export interface Segment extends FareTerms {
  sale: string;
  class: string;
  offer?: string | null;
  from?: Call;
  to?: Call;
}

export interface Reservation extends Purchase, FareTerms {
  reference: string;
  expires_at: string;
  order: { id: string } | null;
  offer?: string | null;
  segments?: Segment[];
  contact?: Contact | null;
  disrupted: boolean;
  free_refund_until?: string | null;
  /** In an exchange: the old reservation, what that was worth, and the fee. */
  replaces?: string | null;
  credit?: number | null;
  fee?: number | null;
  replaced_by?: string | null;
}

export interface WaitlistEntry {
  id: string;
  sale: string;
  class: string;
  from?: Call | null;
  to?: Call | null;
  quantity: number;
  joined_at: string;
  state: string;
  position?: number | null;
  reservation?: string | null;
  reason?: string | null;
}

export interface Settings {
  /** Berth's origin, such as `https://tickets.example.com`. */
  url: string;
  /** Any id of the signed-in buyer. It keeps their turn and attempts apart from the next buyer's in the same tab. */
  buyer: string;
  /** The buyer's access token. It is asked for before each request, so it may renew itself. */
  token(): string | Promise<string>;
}

/** What a call is waiting for. `until` is by the server's clock. */
export type Progress =
  | { stage: "opening" | "turn" | "in_line"; until: string }
  | { stage: "paused" | "drawing" | "challenge" | "sending" | "retrying" };

export interface Watching {
  onProgress?(progress: Progress): void;
  /** Ends the waiting. A sell request that has been sent is still seen through. */
  signal?: AbortSignal;
}

/** What a call rejects with, unless it was aborted. */
export interface Refusal extends Error {
  /** The API's code, or `offline`, or `unsure`: the attempt may have won, and the next `buy` or `resume` repeats it. */
  code: string;
  status: number;
  detail: string;
  more: { field?: string; segment?: number; retryAfterSeconds?: number };
}

export interface Berth {
  sale(sale: string): Promise<Sale>;
  availability(sale: string, journey?: { from?: number; to?: number }): Promise<Availability>;
  quote(sale: string, order?: SellBody): Promise<Quote>;
  /** Waits for the opening and the buyer's turn, and solves any challenge. Call it as the page opens. */
  enter(sale: string, watching?: Watching): Promise<void>;
  /** Wins a hold, entering first if need be. Calls for one sale that overlap are one attempt. */
  buy(sale: string, order?: SellBody, watching?: Watching): Promise<Reservation>;
  /** Finishes a `buy` that a reload or a lost answer cut short, if there is one. */
  resume(sale: string, watching?: Watching): Promise<Reservation | undefined>;
  /** Forgets such an attempt, so that the next `buy` is a new one. */
  abandon(sale: string): void;
  joinWaitlist(sale: string, order?: SellBody, watching?: Watching): Promise<WaitlistEntry>;
  reservation(id: string): Promise<Reservation>;
  setContact(id: string, contact: Contact): Promise<Reservation>;
  /** The address to send the buyer to. `{reservation}` in `returnUrl` stands for the id. */
  checkout(id: string, returnUrl?: string, watching?: Watching): Promise<string>;
  /** Waits until a reservation has its tickets or has ended, for about four minutes, and gives it as it then is. */
  outcome(id: string, watching?: Watching): Promise<Reservation>;
  cancel(id: string): Promise<Reservation>;
  /** By the server's clock, for a countdown to an opening, a turn or a hold's `expires_at`. */
  secondsUntil(time: string): number;
}

export declare function connect(settings: Settings): Berth;
