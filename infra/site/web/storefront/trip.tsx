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
        <Time at={leaves} was={from.was_departs_at} /> <bdi>{from.name}</bdi>
      </p>
      <p class="trip-length">{leaves && arrives && span((Date.parse(arrives) - Date.parse(leaves)) / 1000)}</p>
      <p>
        <Time at={arrives} was={to.was_arrives_at} /> <bdi>{to.name}</bdi>{" "}
        {days !== 0 && <span class="hint">{words().time.laterDay(days)}</span>}
      </p>
    </div>
  );
}

function Time({ at, was }: { at?: string; was?: string }) {
  if (!at) return null;
  const { late, early } = words().time;
  const seconds = was ? (Date.parse(at) - Date.parse(was)) / 1000 : 0;
  return (
    <>
      <time dateTime={at}>{stopClock(at)}</time>
      {was && seconds !== 0 && (
        <span class="moved">
          {" "}
          <s>{stopClock(was)}</s> {(seconds > 0 ? late : early)(span(Math.abs(seconds)))}
        </span>
      )}
    </>
  );
}
