import { path } from "../../shared/api/http";
import type { Drop } from "../../shared/api/types";
import { money, sum } from "../../shared/money";
import { capacity, useAvailability, useSaleState } from "../../shared/sale";
import { State } from "../../shared/ui/labels";
import { words } from "../../shared/words";
import { Countdown } from "../countdown";
import { Picture } from "../picture";
import { Left } from "../sale/offers";

export function DropCard({ sale, level: Heading }: { sale: Drop; level: "h2" | "h3" }) {
  const state = useSaleState(sale);
  const offers = useAvailability(sale.id).data?.classes;
  const available = sum(offers?.map((offer) => offer.available) ?? []);
  const prices = new Set((offers?.length ? offers : sale.classes).map(({ price }) => price));
  const lowest = money(Math.min(...prices), sale.currency);
  return (
    <li class="card drop">
      <Picture sale={sale} />
      <div class="spread">
        <State state={state} />
        {state === "upcoming" && <Countdown label={words().sale.opensIn} until={sale.opens_at} />}
      </div>
      <Heading>
        <a class="covering" href={path`#/sales/${sale.id}`}>
          <bdi>{sale.name}</bdi>
        </a>
      </Heading>
      <div class="spread">
        <span class="price">{prices.size > 1 ? words().sale.priceFrom(lowest) : lowest}</span>
        {offers && <Left available={available} exact={offers.every(({ exact }) => exact)} />}
      </div>
      <div class="gauge">
        <span class="confirmed" style={{ width: `${(100 * available) / capacity(sale)}%` }} />
      </div>
    </li>
  );
}
