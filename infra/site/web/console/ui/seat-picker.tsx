// Picking seats that are free for a journey, a carriage at a time.

import { useState } from "preact/hooks";
import { PAGE_SIZE } from "../../shared/api/lists";
import type { Reservation, Seat, Train } from "../../shared/api/types";
import { useLoad } from "../../shared/load";
import { type ListedSeat, readSeats } from "../../shared/seats";
import { Await } from "../../shared/ui/notice";
import { groupBy } from "../groups";
import { seatName } from "../text";
import { Menu } from "./form";
import type { Legs } from "./legs";

const REFRESH_MS_A_PAGE = 3_000;
/** For a carriage without a layout. */
const FOUR_ABREAST = "ABCD";

interface Props {
  train: Train;
  classId: string;
  legs: Legs;
  /** In an exchange: the reservation whose seats count as free. */
  old?: Reservation;
  most: number;
  picked: Seat[];
  onChange(seats: Seat[]): void;
}

export function SeatPicker(props: Props) {
  const { train, classId, legs, old } = props;
  const read = () => readSeats({ train, class: classId, ...legs }, old);
  const load = useLoad(`${train.id} ${classId} ${legs.from} ${legs.to}`, read, {
    every: (seats) => REFRESH_MS_A_PAGE * Math.max(1, seats.length / PAGE_SIZE),
  });
  return <Await load={load}>{(seats) => <Carriages {...props} seats={seats} />}</Await>;
}

function Carriages({ train, classId, most, picked, onChange, seats }: Props & { seats: ListedSeat[] }) {
  const carriages = groupBy(seats, ({ carriage }) => carriage);
  const [shown, show] = useState(() => (seats.find(({ available }) => available) ?? seats[0])?.carriage ?? "");
  const options = [...carriages].map(([name, own]): [string, string] => [
    name,
    `${name} (${own.filter(({ available }) => available).length} free)`,
  ]);

  const defined = train.classes.find(({ id }) => id === classId)?.carriages.find(({ name }) => name === shown);
  const layout = [...(defined?.layout ?? FOUR_ABREAST)];
  const rows = layout.flatMap((letter, place) => (letter === "_" ? [] : [place + 1]));

  const isPicked = (seat: Seat) => picked.some((own) => seatName(own) === seatName(seat));
  const toggle = ({ carriage, seat }: Seat) => {
    const others = picked.filter((own) => own.carriage !== carriage || own.seat !== seat);
    onChange(others.length < picked.length ? others : [...picked, { carriage, seat }]);
  };

  return (
    <>
      <Menu label="Carriage" name="carriage" value={shown} options={options} onChange={show} />
      <fieldset class="seat-picker" aria-label={`Seats of carriage ${shown}`}>
        {carriages.get(shown)?.map((seat, index) => (
          <button
            key={seat.seat}
            type="button"
            style={{ gridRow: rows[index % rows.length], gridColumn: Math.floor(index / rows.length) + 1 }}
            aria-pressed={isPicked(seat)}
            disabled={!isPicked(seat) && (!seat.available || picked.length >= most)}
            data-taken={!seat.available}
            onClick={() => toggle(seat)}
          >
            {seat.seat}
          </button>
        ))}
      </fieldset>
      <p class="hint" aria-live="polite">
        {picked.length === 0 ? `Pick up to ${most}.` : `Picked: ${picked.map(seatName).join(", ")}`}
      </p>
    </>
  );
}
