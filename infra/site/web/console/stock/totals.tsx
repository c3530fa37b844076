import { sum } from "../../shared/money";
import { Facts } from "../../shared/ui/labels";
import { count } from "../../shared/words";
import { Table } from "../ui/table";
import { percentFull, type Tally } from "./tally";

interface Props {
  classes: (Tally & { id: string })[];
  train?: { passengers: number; sharedSeats: number };
}

function together(parts: Tally[]): Tally {
  const of = (kind: keyof Tally) => sum(parts.map((part) => part[kind]));
  return {
    confirmed: of("confirmed"),
    held: of("held"),
    blocked: of("blocked"),
    withdrawn: of("withdrawn"),
    free: of("free"),
    all: of("all"),
  };
}

export function Totals({ classes, train }: Props) {
  const total = together(classes);
  const unit = train ? " seat-legs" : "";
  return (
    <section class="card stack" aria-label="Stock">
      <Facts
        look="figures"
        facts={[
          [`Confirmed${unit}`, count(total.confirmed)],
          [`Held${unit}`, count(total.held)],
          [`Blocked${unit}`, total.blocked > 0 && count(total.blocked)],
          [`Withdrawn${unit}`, total.withdrawn > 0 && count(total.withdrawn)],
          [`Free${unit}`, count(total.free)],
          ["Full", percentFull(total)],
          ["Passengers", train && count(train.passengers)],
          ["Seats with several passengers", train && count(train.sharedSeats)],
        ]}
      />
      <Gauge {...total} />
      {classes.length > 1 && (
        <details open={!train}>
          <summary>By class</summary>
          <Table
            label="Stock by class"
            rows={classes}
            columns={{
              Class: ({ id }) => id,
              Confirmed: ({ confirmed }) => count(confirmed),
              Held: ({ held }) => count(held),
              ...(total.blocked > 0 && { Blocked: ({ blocked }: Tally) => count(blocked) }),
              Free: ({ free }) => count(free),
              Full: percentFull,
            }}
          />
        </details>
      )}
    </section>
  );
}

function Gauge({ confirmed, held, blocked, all }: Tally) {
  return (
    <div class="gauge">
      <span class="confirmed" style={{ width: `${(100 * confirmed) / all}%` }} />
      <span class="held" style={{ width: `${(100 * held) / all}%` }} />
      <span class="blocked" style={{ width: `${(100 * blocked) / all}%` }} />
    </div>
  );
}
