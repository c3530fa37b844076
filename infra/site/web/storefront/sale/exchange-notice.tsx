// What an exchange gives up. It takes every train of the old reservation, so one that is to stay must be in the new order.

import { path } from "../../shared/api/http";
import type { Reservation, Segment } from "../../shared/api/types";
import { useNow } from "../../shared/clock";
import { deadlinesOf, hasDeparted, unusedOn, unusedSegments } from "../../shared/rights";
import { words } from "../../shared/words";
import { Gist } from "../tickets/gist";
import { useSales } from "../tickets/sales";
import { type Asked, askedFor, MAX_TRAINS } from "./address";
import { askedOf, type Part } from "./parts";

interface Props {
  old: Reservation;
  parts: Part[];
  onChange(parts: Asked[]): void;
}

export function ExchangeNotice({ old, parts, onChange }: Props) {
  const text = words().exchange;
  const segments = unusedSegments(old);
  const { sales } = useSales(segments.map(({ sale }) => sale));
  const now = useNow(deadlinesOf(old));
  const several = segments.length > 1;
  const strict = segments.some(({ refundable, refund_fee_percent }) => !refundable || refund_fee_percent > 0);
  const canKeep = (segment: Segment) =>
    several && parts.length < MAX_TRAINS && !hasDeparted(segment, now) && fitsAmong(parts, segment);
  return (
    <div class="notice good">
      <p>
        {text.notice} <a href={path`#/reservations/${old.id}`}>{old.reference}</a>
      </p>
      {segments.map((segment) => (
        <div key={segment.sale} class="actions">
          <Gist sale={sales[segment.sale]} of={segment} quantity={unusedOn(old, segment).length} />
          {canKeep(segment) && (
            <button type="button" class="button small" onClick={() => onChange(withTrain(parts, segment))}>
              {text.keep}
            </button>
          )}
        </div>
      ))}
      {several && <p>{text.whole}</p>}
      {strict && <p>{text.stricter}</p>}
    </div>
  );
}

function isBefore(time?: string, other?: string): boolean {
  return Date.parse(time ?? "") < Date.parse(other ?? "");
}

/** Not if the order has that train, one at the same time, or another from the same station in its place. */
function fitsAmong(parts: Part[], { sale, from, to }: Segment): boolean {
  const clashes = ({ sale: { id }, ends }: Part) =>
    id === sale ||
    ends?.from.name === from?.name ||
    (isBefore(ends?.from.departs_at, to?.arrives_at) && isBefore(from?.departs_at, ends?.to.arrives_at));
  return !parts.some(clashes);
}

function withTrain(parts: Part[], segment: Segment): Asked[] {
  const earlier = parts.filter(({ ends }) => isBefore(ends?.from.departs_at, segment.from?.departs_at));
  return parts.map(askedOf).toSpliced(earlier.length, 0, { ...askedFor(segment), offer: segment.offer ?? undefined });
}
