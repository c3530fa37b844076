// What the one search box finds: reservations by anything that names one, and sales by their words and date.

import { useGrowing } from "../../shared/load";
import { route } from "../../shared/route";
import { Await, More } from "../../shared/ui/notice";
import { Title } from "../../shared/ui/title";
import { adminList } from "../api";
import { ReservationTable } from "../reservations/reservation-table";
import { FoundSales } from "../sales/sale-list";
import type { FullReservation } from "../types";

const RESERVATIONS_A_STEP = 50;
/** No sale's name or id is longer, and the API refuses to look for more. */
const LONGEST_SALE_QUERY = 200;
const HOW =
  "A reservation is found by the whole of its reference, id, ticket, buyer, email address or payment id, and not by a name.";

export function Results() {
  const sought = route.value.query.get("q");
  return (
    <div class="stack">
      <Title>Search</Title>
      {sought ? <Found key={sought} sought={sought} /> : <p class="hint">Type into the search box. {HOW}</p>}
    </div>
  );
}

function Found({ sought }: { sought: string }) {
  const read = (most: number) => adminList<FullReservation>("/reservations", most, { q: sought });
  const reservations = useGrowing(sought, RESERVATIONS_A_STEP, read);
  return (
    <>
      <section class="card stack">
        <h2>Reservations</h2>
        <Await load={reservations}>{({ items }) => <ReservationTable rows={items} none={`None. ${HOW}`} />}</Await>
        <More list={reservations} />
      </section>
      {sought.length <= LONGEST_SALE_QUERY && (
        <section class="card stack">
          <h2>Sales</h2>
          <FoundSales words={sought} />
        </section>
      )}
    </>
  );
}
