import { useState } from "preact/hooks";
import type { Seat } from "../../../shared/api/types";
import { useLoad } from "../../../shared/load";
import { readSale } from "../../../shared/sale";
import { Await } from "../../../shared/ui/notice";
import { counted, seatNames } from "../../text";
import { Menu } from "../../ui/form";
import { SeatPicker } from "../../ui/seat-picker";
import { Task } from "../../ui/task";
import { isLive, type Part, partsOf } from "../parts";
import { type StepProps, take } from "./step";

export function Reseat(props: StepProps) {
  const parts = partsOf(props.reservation);
  const movable = [...parts.entries()].filter(([, { items }]) => items.some(isLive));
  const [segment, setSegment] = useState(movable[0]?.[0] ?? 0);
  const [seats, setSeats] = useState<Seat[]>([]);
  const part = parts[segment];
  const items = part?.items.filter(isLive) ?? [];
  const body = { seats: seats.length > 0 ? seats : undefined, segment: parts.length > 1 ? segment : undefined };

  return (
    <Task
      title="Reseat"
      confirm={seats.length > 0 ? "Move to these seats" : "Move to any free seats"}
      disabled={seats.length > 0 && seats.length < items.length}
      onConfirm={(_, key) => take(props, "reseat", body, key)}
      onClose={props.onClose}
    >
      {parts.length > 1 && (
        <Menu
          label="Train"
          name="segment"
          value={segment}
          options={movable.map(([index, { from, to }]) => [index, `${from?.name} → ${to?.name}`])}
          onChange={(index) => {
            setSegment(index);
            setSeats([]);
          }}
        />
      )}
      <p>
        Now in {items.map(seatNames).join(", ")}. Pick {counted(items.length, "seat")}, in that order, or none. The
        price and the tickets stay.
      </p>
      {part && <FreeSeats part={part} most={items.length} picked={seats} onChange={setSeats} />}
    </Task>
  );
}

interface FreeSeatsProps {
  part: Part;
  most: number;
  picked: Seat[];
  onChange(seats: Seat[]): void;
}

function FreeSeats({ part, ...picking }: FreeSeatsProps) {
  const load = useLoad(part.sale, () => readSale(part.sale));
  const legs = { from: part.from?.index ?? 0, to: part.to?.index ?? 0 };
  return (
    <Await load={load}>
      {(sale) => sale.kind === "train" && <SeatPicker train={sale} classId={part.class} legs={legs} {...picking} />}
    </Await>
  );
}
