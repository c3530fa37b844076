// Tickets as this device last saw them.

import { useState } from "preact/hooks";
import { serverNow, useReached } from "../../shared/clock";
import type { Loaded } from "../../shared/load";
import { person } from "../../shared/session";
import { moment } from "../../shared/times";
import { words } from "../../shared/words";
import { Tickets } from "../tickets/ticket";
import { forgetKept, readKept } from "./shelf";

/** Long enough that with a good signal the live ticket comes first. */
const PATIENCE_MS = 2_000;

/** Those of one reservation, or all. */
export function KeptTickets({ id }: { id?: string }) {
  const { tickets } = words();
  const [all, setAll] = useState(readKept);
  const shown = all.filter((kept) => kept.id === (id ?? kept.id) && kept.owner === (person.value?.id ?? kept.owner));
  if (shown.length === 0) return null;
  const forget = () => {
    forgetKept();
    setAll([]);
  };
  return (
    <section class="stack narrow kept">
      <h2>{tickets.keptTitle}</h2>
      {shown.map(({ id, faces, keptAt }) => (
        <div key={id} class="stack">
          <p class="hint">{tickets.keptAt(moment(new Date(keptAt).toISOString()))}</p>
          <Tickets faces={faces} />
        </div>
      ))}
      <button type="button" class="button more" onClick={forget}>
        {tickets.forget}
      </button>
    </section>
  );
}

/** For as long as the API gives no answer. */
export function KeptMeanwhile({ load, id }: { load: Loaded<unknown>; id?: string }) {
  const [since] = useState(serverNow);
  const overdue = useReached(since + PATIENCE_MS);
  const unanswered = load.data === undefined && (load.problem ? load.problem.passing : overdue);
  return unanswered ? <KeptTickets id={id} /> : null;
}
