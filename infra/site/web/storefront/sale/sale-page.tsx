// A sale's page, which reads all that its address names: further trains, and a reservation to exchange.

import type { Reservation, Sale } from "../../shared/api/types";
import { useLoad } from "../../shared/load";
import { route } from "../../shared/route";
import { REFRESH_MS, readSale } from "../../shared/sale";
import { SignedIn } from "../../shared/ui/account";
import { Await } from "../../shared/ui/notice";
import { Title } from "../../shared/ui/title";
import { words } from "../../shared/words";
import { useWares } from "../wares";
import { type Basket, readBasket } from "./address";
import { readReservation } from "./exchange";
import { OrderForm } from "./order-form";

/** Each read of the stock says whether the sale has changed, so the sale's own read is only for when one is late. */
const UNCONFIRMED_MS = REFRESH_MS + 2_000;

export function SalePage() {
  const { parts, query } = route.value;
  const basket = readBasket(parts[1] ?? "", query);
  if (!basket.replaces) return <Order basket={basket} />;
  return (
    <SignedIn title={words().exchange.button}>
      <Exchange basket={basket} id={basket.replaces} />
    </SignedIn>
  );
}

function Exchange({ basket, id }: { basket: Basket; id: string }) {
  const old = useLoad(id, () => readReservation(id));
  return <Await load={old}>{(reservation) => <Order basket={basket} old={reservation} />}</Await>;
}

function Order({ basket, old }: { basket: Basket; old?: Reservation }) {
  const ids = basket.parts.map(({ sale }) => sale);
  const load = useLoad<Sale[]>(ids.join(), () => Promise.all(ids.map(readSale)), { every: () => UNCONFIRMED_MS });
  useWares(load.data?.map(({ kind }) => kind) ?? []);
  if (load.data && load.problem?.code === "not_found") return <Removed />;
  return (
    <Await load={load}>
      {(sales) => (
        <OrderForm
          key={ids.join()}
          sales={sales}
          basket={basket}
          old={old}
          onStale={load.reload}
          onCurrent={() => load.replace([...sales])}
        />
      )}
    </Await>
  );
}

function Removed() {
  return (
    <div class="empty" role="alert">
      <Title>{words().sale.removed}</Title>
      <a href="#/">{words().site.home}</a>
    </div>
  );
}
