import type { Sale } from "../../shared/api/types";
import { remaining } from "../../shared/rights";
import { stopMoment } from "../text";
import { Input, Menu } from "../ui/form";
import { AddTrain } from "./add-train";
import { type CounterOrder, hasRoomForTrain, MOST_ITEMS, needsDocuments, typesOf } from "./order";
import { PartFields } from "./part-fields";
import { endsOf, type Part, suggestPart } from "./parts";

interface Props {
  sale: Sale;
  order: CounterOrder;
  onChange(order: CounterOrder): void;
}

export function OrderFields({ sale, order, onChange }: Props) {
  const { parts, types, old } = order;
  const quantities = Array.from({ length: MOST_ITEMS / parts.length }, (_, index) => index + 1);
  const setQuantity = (length: number) =>
    onChange({
      ...order,
      parts: parts.map((part) => ({ ...part, seats: part.seats && [] })),
      types: Array.from({ length }, (_, index) => types[index]),
    });
  const add = (train: Sale) => onChange({ ...order, parts: [...parts, suggestPart(train, parts, old)] });

  return (
    <>
      {!old && (
        <div class="pair">
          <Menu
            label="Quantity"
            name="quantity"
            value={types.length}
            options={quantities.map((quantity) => [quantity, String(quantity)])}
            onChange={setQuantity}
          />
        </div>
      )}
      {parts.map((part, index) => (
        <fieldset key={part.sale.id} class={parts.length > 1 ? "stack boxed" : "stack"}>
          {parts.length > 1 && <TrainLegend {...part} />}
          <PartFields order={order} part={part} onChange={onChange} />
          {index > 0 && (
            <div class="actions">
              <button
                type="button"
                class="button small"
                onClick={() => onChange({ ...order, parts: parts.toSpliced(index, 1) })}
              >
                Remove this train
              </button>
            </div>
          )}
        </fieldset>
      ))}
      {sale.kind === "train" && hasRoomForTrain(order) && <AddTrain parts={parts} onAdd={add} />}
    </>
  );
}

function TrainLegend(part: Part) {
  const leaves = endsOf(part).from?.departs_at;
  return (
    <legend>
      <bdi>{part.sale.name}</bdi>
      {leaves && ` · ${stopMoment(leaves)}`}
    </legend>
  );
}

export function PassengerFields({ sale, order, onChange }: Props) {
  const types = typesOf(order.parts).map(({ id, name }): [string, string] => [id, name ?? id]);
  if (sale.kind === "goods" && types.length === 0) return null;
  const isRealName = needsDocuments(order);
  const party = order.old ? remaining(order.old) : [];
  return Array.from(order.types.entries(), ([index, type]) => {
    const field = (name: string) => ({ name: `passengers[${index}].${name}` });
    return (
      <fieldset key={index} class="pair">
        <legend>
          {sale.kind === "train" ? "Passenger" : "Item"} {index + 1}
        </legend>
        <Input
          label="Name"
          {...field("name")}
          defaultValue={party[index]?.passenger?.name}
          required={isRealName}
          maxLength={100}
          autocomplete="off"
        />
        {isRealName && <Input label="Document" {...field("document")} required maxLength={64} autocomplete="off" />}
        {types.length > 0 && (
          <Menu<string | undefined>
            label="Type"
            {...field("type")}
            value={type}
            options={[[undefined, "Full price"], ...types]}
            onChange={(chosen) => onChange({ ...order, types: order.types.with(index, chosen) })}
          />
        )}
      </fieldset>
    );
  });
}
