import type { Call } from "../shared/api/types";
import { daysBetween, span, stopClock } from "../shared/times";
import { words } from "../shared/words";

/** A journey's two ends, each at its own station's time. */
export function Trip({ from, to }: { from: Call; to: Call }) {
  const [leaves, arrives] = [from.departs_at, to.arrives_at];
  const days = leaves && arrives ? daysBetween(leaves, arrives) : 0;
  return (
    <div class="trip">
      <p>
        <Time at={leaves} /> <bdi>{from.name}</bdi> <Moved at={leaves} was={from.was_departs_at} />
      </p>
      <p class="trip-length">{leaves && arrives && span((Date.parse(arrives) - Date.parse(leaves)) / 1000)}</p>
      <p>
        <Time at={arrives} /> <bdi>{to.name}</bdi>{" "}
        {days !== 0 && <span class="hint">{words().time.laterDay(days)}</span>}{" "}
        <Moved at={arrives} was={to.was_arrives_at} />
      </p>
    </div>
  );
}

function Time({ at }: { at?: string }) {
  return at ? <time dateTime={at}>{stopClock(at)}</time> : null;
}

/** The time that was bought, and how far it has moved. */
function Moved({ at, was }: { at?: string; was?: string }) {
  const { late, early } = words().time;
  const seconds = at && was ? (Date.parse(at) - Date.parse(was)) / 1000 : 0;
  if (!was || seconds === 0) return null;
  return (
    <span class="moved">
      <s>{stopClock(was)}</s> <span class="whole">{(seconds > 0 ? late : early)(span(Math.abs(seconds)))}</span>
    </span>
  );
}
