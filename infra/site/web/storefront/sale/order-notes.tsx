// What an order of several trains adds to the form.

import { stopDay } from "../../shared/times";
import { words } from "../../shared/words";
import { searchLike } from "../journeys/address";
import { MAX_TRAINS } from "./address";
import { Description } from "./description";
import { askedOf, type Part } from "./parts";

export function TrainHeading({ part: { sale, ends }, onRemove }: { part: Part; onRemove(): void }) {
  const text = words().sale;
  return (
    <div class="train-heading">
      <div>
        <h2>
          <bdi>{sale.name}</bdi>
        </h2>
        <p class="hint">{ends?.from.departs_at && stopDay(ends.from.departs_at)}</p>
      </div>
      <button type="button" class="button small" aria-label={text.removeTrain(sale.name)} onClick={onRemove}>
        {text.remove}
      </button>
      <Description sale={sale} />
    </div>
  );
}

/** Leads to a search for the way back, in which the buyer may name any other station. */
export function AddTrain({ parts, replaces }: { parts: Part[]; replaces?: string }) {
  const start = parts[0]?.ends?.from;
  const end = parts.at(-1)?.ends?.to;
  if (!start || !end?.arrives_at || parts.length >= MAX_TRAINS) return null;
  const basket = { parts: parts.map(askedOf), replaces };
  return (
    <div>
      <a
        class="button small wrapping"
        href={searchLike(end, start, end.arrives_at, { basket, notBefore: end.arrives_at })}
      >
        {words().sale.addTrain}
      </a>
    </div>
  );
}
