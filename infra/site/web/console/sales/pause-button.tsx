import { useAction } from "../../shared/action";
import { path } from "../../shared/api/http";
import type { Sale } from "../../shared/api/types";
import { isOver } from "../../shared/sale";
import { Refusal } from "../../shared/ui/notice";
import { write } from "../api";
import type { SaleRow } from "../types";

export function PauseButton({ sale, onChange }: { sale: SaleRow; onChange(sale: Sale): void }) {
  const action = useAction();
  if (isOver(sale) || sale.state === "unreadable") return null;
  const send = () => write<Sale>("PATCH", path`/sales/${sale.id}`, { paused: !sale.paused });
  const verb = sale.paused ? "Resume" : "Pause";
  return (
    <>
      <button
        type="button"
        class="button small"
        aria-label={`${verb} ${sale.id}`}
        aria-busy={action.working}
        // The second click of a double click would find the opposite button in this one's place.
        onClick={({ detail }) => detail > 1 || action.run(() => send().then(onChange))}
      >
        {verb}
      </button>
      <Refusal problem={action.problem} />
    </>
  );
}
