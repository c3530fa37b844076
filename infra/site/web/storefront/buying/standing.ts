// What stands between a buyer and their order, and the one sentence to tell them now.

import { hasLeft } from "../../shared/sale";
import { count, wordFor, words } from "../../shared/words";
import { chosenSeats, type Draft } from "../sale/draft";
import { leftOf, type Part } from "../sale/parts";
import type { Doors } from "./doors";
import type { Purchase } from "./purchase";

export interface Order {
  parts: Part[];
  draft: Draft;
  /** What there is to pay, once that is known. */
  amount?: number;
  /** The first part that has too little left. */
  short?: Part;
  /** The button joins the waiting list. */
  waits: boolean;
  /** The buyer has a hold in this sale already. */
  holding: boolean;
  /** It is an exchange for the very same. */
  unchanged: boolean;
}

interface Scene {
  order: Order;
  state: string;
  doors: Doors;
  purchase: Purchase;
  signedIn: boolean;
  now: number;
}

/** Why the button cannot be pressed, other than that the sale has yet to open. */
export function obstacleIn({ order, state, doors, signedIn, now }: Scene): string | undefined {
  const { sale, door, seats, exchange, refusals } = words();
  const { parts, draft, waits, unchanged } = order;
  if (state !== "open" && state !== "upcoming") return wordFor(refusals, state);
  if (parts.some(({ ends }) => ends && hasLeft(ends.from, now))) return sale.departed;
  if (parts.some(leavesTooSoon)) return sale.overlap;
  if (unchanged) return exchange.same;
  if (doors.turn) return aboutTurn(doors.turn, parts);

  const drawing = hasLottery(parts) && signedIn && !doors.entered && !doors.problem;
  if (drawing && state === "open") return doors.solving ? door.checking : door.drawing;
  const unseated = (part: Part) => part.ends && chosenSeats(draft, part).length < draft.passengers.length;
  return draft.wish === "map" && !waits && parts.some(unseated) ? seats.choose : undefined;
}

export function newsIn(scene: Scene): string | undefined {
  const { door, buy } = words();
  const { order, state, doors, purchase } = scene;
  if (purchase.stage === "retrying") return purchase.problem?.code === "offline" ? buy.reconnecting : buy.retrying;
  if (purchase.stage === "sending") return doors.solving ? door.checking : undefined;

  const obstacle = obstacleIn(scene);
  if (obstacle || purchase.stage === "unsure" || order.holding) return obstacle;
  // Stock on show may be seconds old, so a shortage is told but never keeps anyone from trying.
  if (order.short) return aboutShortage(order.short, order.waits);
  if (!hasLottery(order.parts)) return undefined;
  if (state === "upcoming") return door.lottery;
  return doors.entered && purchase.stage !== "refused" ? door.ready : undefined;
}

/** Whether the buyer's turn comes when the sale has closed, or the train has left. */
export function isTooLate(turn: number, parts: Part[]): boolean {
  const deadlines = parts.flatMap(({ sale, ends }) => [sale.closes_at, ends?.from.departs_at]);
  return deadlines.some((deadline) => deadline && Date.parse(deadline) <= turn);
}

function hasLottery(parts: Part[]): boolean {
  return parts.some(({ sale }) => sale.spread_seconds > 0);
}

function leavesTooSoon({ ends }: Part, index: number, parts: Part[]): boolean {
  return Date.parse(ends?.from.departs_at ?? "") < Date.parse(parts[index - 1]?.ends?.to.arrives_at ?? "");
}

function aboutTurn(turn: number, parts: Part[]): string {
  const { door } = words();
  if (isTooLate(turn, parts)) return door.tooLate;
  return parts.some(({ classes }) => classes?.every(({ available }) => available === 0)) ? door.soldOut : door.waiting;
}

function aboutShortage(part: Part, waits: boolean): string {
  const { sale, seats, waitlist, refusals } = words();
  const left = leftOf(part) ?? 0;
  if (left > 0) return [sale.onlyLeft(count(left)), ...(waits ? [waitlist.orWait] : [])].join(" ");
  if (part.stock?.available) return sale.offerGone;
  if (part.stock?.with_seat_change) return [seats.agreeFirst, ...(waits ? [waitlist.orWaitForSeat] : [])].join(" ");
  return waits ? waitlist.invite : refusals.sold_out;
}
