// The first step of an exchange: which sale it is for. That sale's counter does the rest.

import { path, withQuery } from "../../shared/api/http";
import { unusedSegments } from "../../shared/rights";
import { go } from "../../shared/route";
import { stopDate } from "../../shared/times";
import { Title } from "../../shared/ui/title";
import { OldBooking } from "../counter/exchange";
import { SaleFinder } from "../sales/sale-finder";
import type { FullReservation } from "../types";

export function ExchangeChoice({ reservation }: { reservation: FullReservation }) {
  const [first = reservation] = unusedSegments(reservation);
  const leaves = first.from?.departs_at;
  const choose = (sale: string) => go(withQuery(path`#/sales/${sale}/counter`, { replaces: reservation.id }));
  return (
    <>
      <Title>{`Exchange ${reservation.reference}`}</Title>
      <section class="card stack form-card">
        <OldBooking old={reservation} />
        <h2>{reservation.from ? "Choose the new journey's first train" : "Choose the sale to exchange it in"}</h2>
        <div class="actions">
          <button type="button" class="button small" onClick={() => choose(first.sale)}>
            {leaves ? "The same train" : "The same sale"}
          </button>
        </div>
        <SaleFinder kind={reservation.from ? "train" : "goods"} date={leaves && stopDate(leaves)} onChoose={choose} />
      </section>
    </>
  );
}
