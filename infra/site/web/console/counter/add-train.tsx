import { useState } from "preact/hooks";
import { useAction } from "../../shared/action";
import type { Sale } from "../../shared/api/types";
import { readSale } from "../../shared/sale";
import { stopDate } from "../../shared/times";
import { Refusal } from "../../shared/ui/notice";
import { SaleFinder } from "../sales/sale-finder";
import { endsOf, type Part } from "./parts";

/** Enter in the search would send the form around it, and so sell. */
function ignoreEnterInFields(event: KeyboardEvent): void {
  if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
}

export function AddTrain({ parts, onAdd }: { parts: Part[]; onAdd(sale: Sale): void }) {
  const [isOpen, setOpen] = useState(false);
  const action = useAction();
  const arrives = parts.map(endsOf).at(-1)?.to?.arrives_at;
  const add = async (id: string) => {
    onAdd(await readSale(id));
    setOpen(false);
  };
  return (
    <>
      <div class="actions">
        <button type="button" class="button small" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          Add a connection or a return
        </button>
      </div>
      {isOpen && (
        <fieldset class="stack boxed" onKeyDown={ignoreEnterInFields}>
          <legend>The next train</legend>
          <SaleFinder
            kind="train"
            date={arrives && stopDate(arrives)}
            without={parts.map(({ sale }) => sale.id)}
            onChoose={(id) => action.run(() => add(id))}
          />
          <Refusal problem={action.problem} />
        </fieldset>
      )}
    </>
  );
}
