import { Select } from "../../shared/ui/fields";
import { words } from "../../shared/words";
import { type Editing, mostPassengers, NOBODY, typesOf } from "./draft";
import type { Part } from "./parts";

/** How many units, and at whose price. A drop that offers no such choice shows nothing. */
export function Quantity({ parts, draft, edit }: { parts: Part[] } & Editing) {
  const text = words().sale;
  const most = mostPassengers(parts);
  const types = typesOf(parts).map(({ id, name }) => ({ value: id, content: name ?? id }));
  const quantity = draft.passengers.length;
  const type = draft.passengers[0]?.type ?? "";
  const set = (quantity: number, type: string) => edit({ passengers: Array(quantity).fill({ ...NOBODY, type }) });
  if (most === 1 && types.length === 0) return null;
  return (
    <div class="card pair">
      {most > 1 && (
        <Select
          label={text.quantity}
          value={quantity}
          options={Array.from({ length: most }, (_, i) => ({ value: i + 1, content: i + 1 }))}
          onChange={(quantity) => set(quantity, type)}
        />
      )}
      {types.length > 0 && (
        <Select
          label={text.price}
          value={type}
          options={[{ value: "", content: text.regular }, ...types]}
          onChange={(type) => set(quantity, type)}
        />
      )}
    </div>
  );
}
