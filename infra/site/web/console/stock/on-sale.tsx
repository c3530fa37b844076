import type { Sale } from "../../shared/api/types";
import { money } from "../../shared/money";
import { useAvailability } from "../../shared/sale";
import { count } from "../../shared/words";
import { Live } from "../ui/live";
import { Table } from "../ui/table";

/** As `useAvailability` reads it. */
const REFRESH_MS = 3_000;

/** What buyers are told is left. A clerk may read no more of the stock than that. */
export function OnSale({ sale }: { sale: Sale }) {
  return (
    <section class="card stack" aria-label="Stock">
      <Live load={useAvailability(sale.id)} everyMs={REFRESH_MS}>
        {({ classes }) => (
          <Table
            label="On sale"
            rows={classes}
            columns={{
              Class: ({ id }) => id,
              [sale.kind === "train" ? "Free all the way" : "Free"]: ({ available, exact }) =>
                exact ? count(available) : `about ${count(available)}`,
              Price: ({ price }) => money(price, sale.currency),
            }}
          />
        )}
      </Live>
    </section>
  );
}
