import type { Train } from "../../shared/api/types";
import { useSaleState } from "../../shared/sale";
import { stopDay } from "../../shared/times";
import { State } from "../../shared/ui/labels";
import { words } from "../../shared/words";
import { saleLink } from "../sale/address";
import { chooseJourney } from "../sale/stops";
import { Trip } from "../trip";

export function TrainRow({ sale }: { sale: Train }) {
  const { from, to } = chooseJourney(sale);
  const day = from.departs_at && `${stopDay(from.departs_at)} · `;
  return (
    <li class="card run">
      <div>
        <h3>
          <a class="covering" href={saleLink({ sale: sale.id, from })}>
            <bdi>{sale.name}</bdi>
          </a>
        </h3>
        <p class="hint">
          {day}
          {words().home.stops(sale.stops.length)}
        </p>
      </div>
      <Trip from={from} to={to} />
      <State state={useSaleState(sale)} />
    </li>
  );
}
