import type { Sale } from "../../shared/api/types";
import { money } from "../../shared/money";
import { useAvailability } from "../../shared/sale";
import { count } from "../../shared/words";
import { Check, Input, Menu } from "../ui/form";
import { LegsFields } from "../ui/legs";
import { SeatPicker } from "../ui/seat-picker";
import type { CounterOrder } from "./order";

const QUANTITIES = Array.from({ length: 20 }, (_, index): [number, string] => [index + 1, String(index + 1)]);

interface Props {
  sale: Sale;
  order: CounterOrder;
  onChange(order: CounterOrder): void;
}

export function OrderFields({ sale, order, onChange }: Props) {
  const { data: availability } = useAvailability(sale.id, order.legs);
  const told = (id: string) => availability?.classes.find((own) => own.id === id);
  const describe = (name: string, left?: { price: number; available: number }) =>
    left ? `${name} · ${money(left.price, sale.currency)} · ${count(left.available)} left` : name;
  const offers = told(order.class)?.offers ?? [];
  /** Seats that were picked for another class, journey or number do not carry over. */
  const change = (part: Partial<CounterOrder>) => onChange({ ...order, seats: order.seats && [], ...part });

  return (
    <>
      {sale.kind === "train" && order.legs && (
        <div class="pair">
          <LegsFields stops={sale.stops} legs={order.legs} onChange={(legs) => change({ legs })} />
        </div>
      )}
      <div class="pair">
        <Menu
          label="Class"
          name="class"
          value={order.class}
          options={sale.classes.map(({ id, name }) => [id, describe(name ?? id, told(id))])}
          onChange={(id) => change({ class: id, offer: undefined })}
        />
        {offers.length > 0 && (
          <Menu<string | undefined>
            label="Offer"
            name="offer"
            value={order.offer}
            options={[
              [undefined, "The plain price"],
              ...offers.map((offer): [string, string] => [offer.id, describe(offer.name ?? offer.id, offer)]),
            ]}
            onChange={(offer) => onChange({ ...order, offer })}
          />
        )}
        <Menu
          label="Quantity"
          name="quantity"
          value={order.types.length}
          options={QUANTITIES}
          onChange={(length) => change({ types: Array.from({ length }, (_, index) => order.types[index]) })}
        />
      </div>
      {sale.kind === "train" && (
        <Check checked={order.seats !== undefined} onChange={(on) => change({ seats: on ? [] : undefined })}>
          Pick the seats
        </Check>
      )}
      {!order.seats && (order.mayChangeSeats || told(order.class)?.with_seat_change) && (
        <Check checked={order.mayChangeSeats ?? false} onChange={(on) => change({ mayChangeSeats: on })}>
          Allow one change of seat, if none is free all the way
        </Check>
      )}
      {sale.kind === "train" && order.legs && order.seats && (
        <SeatPicker
          train={sale}
          classId={order.class}
          legs={order.legs}
          most={order.types.length}
          picked={order.seats}
          onChange={(seats) => change({ seats })}
        />
      )}
    </>
  );
}

export function PassengerFields({ sale, order, onChange }: Props) {
  const types = (sale.passenger_types ?? []).map(({ id, name }): [string, string] => [id, name ?? id]);
  if (sale.kind === "goods" && types.length === 0) return null;
  const isRealName = sale.kind === "train" && sale.real_name;
  return Array.from(order.types.entries(), ([index, type]) => {
    const field = (name: string) => ({ name: `passengers[${index}].${name}` });
    return (
      <fieldset key={index} class="pair">
        <legend>
          {sale.kind === "train" ? "Passenger" : "Item"} {index + 1}
        </legend>
        <Input label="Name" {...field("name")} required={isRealName} maxLength={100} autocomplete="off" />
        {isRealName && <Input label="Document" {...field("document")} required maxLength={64} autocomplete="off" />}
        {types.length > 0 && (
          <Menu<string | undefined>
            label="Type"
            {...field("type")}
            value={type}
            options={[[undefined, "Full price"], ...types]}
            onChange={(chosen) => onChange({ ...order, types: order.types.with(index, chosen) })}
          />
        )}
      </fieldset>
    );
  });
}
