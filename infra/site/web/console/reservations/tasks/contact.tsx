import { ContactFields, readContact } from "../../counter/contact";
import { Task } from "../../ui/task";
import { edit, type StepProps } from "./step";

export function ChangeContact(props: StepProps) {
  const save = (fields: FormData) => edit(props, { contact: readContact(fields) ?? null });
  return (
    <Task title="Change the contact" confirm="Save" onConfirm={save} onClose={props.onClose}>
      <ContactFields contact={props.reservation.contact} />
    </Task>
  );
}
