// The journey, class, offer and seats of one train, or the option of some goods.

import { money } from "../../shared/money";
import { useAvailability } from "../../shared/sale";
import { count } from "../../shared/words";
import { seatName } from "../text";
import { Check, Menu } from "../ui/form";
import { LegsFields } from "../ui/legs";
import { SeatPicker } from "../ui/seat-picker";
import type { CounterOrder } from "./order";
import { type Part, seatsOf } from "./parts";

interface Props {
  order: CounterOrder;
  part: Part;
  onChange(order: CounterOrder): void;
}

export function PartFields({ order, part, onChange }: Props) {
  const { sale, legs, seats } = part;
  const { data: availability } = useAvailability(sale.id, legs);
  const told = (id: string) => availability?.classes.find((own) => own.id === id);
  const describe = (name: string, left?: { price: number; available: number }) =>
    left ? `${name} · ${money(left.price, sale.currency)} · ${count(left.available)} left` : name;
  const offers = told(part.class)?.offers ?? [];
  const kept = seats ? undefined : seatsOf(part, order.old);

  const edit = (changes: Partial<Part>) =>
    onChange({ ...order, parts: order.parts.map((each) => (each === part ? { ...part, ...changes } : each)) });
  /** Seats that were picked for another class or journey do not carry over. */
  const change = (changes: Partial<Part>) => edit({ seats: seats && [], ...changes });

  return (
    <>
      {sale.kind === "train" && legs && (
        <div class="pair">
          <LegsFields stops={sale.stops} legs={legs} onChange={(chosen) => change({ legs: chosen })} />
        </div>
      )}
      <div class="pair">
        <Menu
          label="Class"
          name="class"
          value={part.class}
          options={sale.classes.map(({ id, name }) => [id, describe(name ?? id, told(id))])}
          onChange={(id) => change({ class: id, offer: undefined })}
        />
        {offers.length > 0 && (
          <Menu<string | undefined>
            label="Offer"
            name="offer"
            value={part.offer}
            options={[
              [undefined, "The plain price"],
              ...offers.map((offer): [string, string] => [offer.id, describe(offer.name ?? offer.id, offer)]),
            ]}
            onChange={(offer) => edit({ offer })}
          />
        )}
      </div>
      {kept && <p class="hint">The seats stay the same: {kept.map(seatName).join(", ")}.</p>}
      {sale.kind === "train" && (
        <Check checked={seats !== undefined} onChange={(on) => edit({ seats: on ? [] : undefined })}>
          Pick the seats
        </Check>
      )}
      {!seats && !kept && (order.mayChangeSeats || told(part.class)?.with_seat_change) && (
        <Check checked={order.mayChangeSeats ?? false} onChange={(on) => onChange({ ...order, mayChangeSeats: on })}>
          Allow one change of seat, if none is free all the way
        </Check>
      )}
      {sale.kind === "train" && legs && seats && (
        <SeatPicker
          key={part.class}
          train={sale}
          classId={part.class}
          legs={legs}
          old={order.old}
          most={order.types.length}
          picked={seats}
          onChange={(picked) => edit({ seats: picked })}
        />
      )}
    </>
  );
}
