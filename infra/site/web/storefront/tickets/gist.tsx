import type { Sale, WaitlistEntry } from "../../shared/api/types";
import { stopClock, stopDay } from "../../shared/times";
import { Between } from "../../shared/ui/labels";
import { nameOfClass } from "../names";

interface Props {
  sale?: Sale;
  of: Pick<WaitlistEntry, "class" | "from" | "to">;
  quantity: number;
}

/** In one line: when and where a journey goes, and how many of which class or option. */
export function Gist({ sale, of: { class: classId, from, to }, quantity }: Props) {
  const leaves = from?.departs_at;
  return (
    <p>
      {leaves && <strong>{`${stopDay(leaves)} ${stopClock(leaves)} · `}</strong>}
      <Between from={from ?? undefined} to={to ?? undefined} />
      {from && " · "}
      <span class="whole">
        {quantity} × <bdi>{nameOfClass(sale, classId, Boolean(from))}</bdi>
      </span>
    </p>
  );
}
