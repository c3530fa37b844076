import { seatNames } from "../../text";
import { Input, typed } from "../../ui/form";
import { Task } from "../../ui/task";
import { isLive, partOf, partsOf } from "../parts";
import { edit, type StepProps } from "./step";

export function ChangePassengers(props: StepProps) {
  const { items } = props.reservation;
  const hasSeveralTrains = partsOf(props.reservation).length > 1;
  const save = (fields: FormData) => {
    const passengers = items.map((item, index) => {
      const field = (name: string) => typed(fields, `passengers[${index}].${name}`);
      return isLive(item) ? { name: field("name"), document: field("document") } : (item.passenger ?? {});
    });
    return edit(props, { passengers });
  };
  return (
    <Task title="Change passengers" confirm="Save" onConfirm={save} onClose={props.onClose}>
      <p>Whoever is changed keeps the seat and gets a new ticket. Their old ticket is revoked.</p>
      {[...items.entries()]
        .filter(([, item]) => isLive(item))
        .map(([index, item]) => (
          <fieldset key={index} class="pair">
            <legend>
              Item {index + 1}, seat {seatNames(item)}
              {hasSeveralTrains && `, from ${partOf(props.reservation, item).from?.name}`}
            </legend>
            <Input
              label="Name"
              name={`passengers[${index}].name`}
              maxLength={100}
              defaultValue={item.passenger?.name}
            />
            <Input
              label="Document"
              name={`passengers[${index}].document`}
              maxLength={64}
              defaultValue={item.passenger?.document ?? ""}
            />
          </fieldset>
        ))}
    </Task>
  );
}
