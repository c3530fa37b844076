// What /berth.js offers. The bundler publishes this file, after the API's types, as /berth.d.ts.

import type { Availability, Contact, Quote, Reservation, Sale, SellBody, WaitlistEntry } from "../shared/api/types";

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
