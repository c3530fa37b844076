// What the counter says of an exchange: what is given up, and how the money works out.

import type { Quote, Reservation } from "../../shared/api/types";
import { money, sum } from "../../shared/money";
import { unusedOn, unusedSegments } from "../../shared/rights";
import { Between, Facts } from "../../shared/ui/labels";
import { SaleName } from "../sales/sale-name";
import { counted, stopMoment } from "../text";
import { ReservationLink } from "../ui/table";

export function OldBooking({ old }: { old: Reservation }) {
  const segments = unusedSegments(old);
  return (
    <div class="notice good">
      <p>
        This takes the place of <ReservationLink id={old.id} reference={old.reference} />:
      </p>
      {segments.map((segment) => (
        <p key={segment.sale}>
          <SaleName id={segment.sale} /> · <Between {...segment} />
          {segment.from?.departs_at && `, ${stopMoment(segment.from.departs_at)} · `}
          {counted(unusedOn(old, segment).length, segment.from ? "passenger" : "item")} · {segment.class}
        </p>
      ))}
      {segments.length > 1 && <p>All these trains are given up. To keep one, put it into the new journey too.</p>}
    </div>
  );
}

export function Reckoning({ old, quote }: { old: Reservation; quote: Quote }) {
  const { amount, currency, items, credit = 0, fee = 0, refund = 0 } = quote;
  const shown = (figure: number) => money(figure, currency);
  const price = sum(items.map((item) => item.amount));
  const surplus = credit - price - fee;
  return (
    <>
      {quote.segments.length < unusedSegments(old).length && (
        <p class="notice warn">The new journey has fewer trains than the old one.</p>
      )}
      <Facts
        look="sum"
        facts={[
          ["New price", shown(price)],
          ["Exchange fee", shown(fee)],
          ["Credit", `−${shown(credit)}`],
          ["Kept under the old refund terms", surplus > refund && shown(surplus - refund)],
          surplus > 0 ? ["Goes back", shown(refund)] : ["Left to pay", shown(amount)],
        ]}
      />
      {refund > 0 && <p class="hint">That becomes a refund of {old.reference}, owed on the payment that was made.</p>}
    </>
  );
}
