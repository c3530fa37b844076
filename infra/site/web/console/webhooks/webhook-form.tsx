import { useState } from "preact/hooks";
import { path } from "../../shared/api/http";
import { write } from "../api";
import type { Webhook } from "../types";
import { Check, Input, mistake, typed } from "../ui/form";
import { checkId, ID_RULE } from "../ui/id";
import { type Closing, Task } from "../ui/task";

const TYPES = Object.entries({
  reservation: ["held", "confirmed", "expired", "cancelled", "refunded", "exchanged", "changed", "checked_in"],
  refund: ["due", "done", "failed", "reversed"],
  sale: ["created", "changed", "cancelled", "deleted"],
  waitlist: ["joined", "offered", "left", "lapsed"],
}).flatMap(([subject, steps]) => steps.map((step) => `${subject}.${step}`));

export interface Saved {
  id: string;
  secret: string;
}

interface Props extends Closing {
  /** The one to change. Without it, one is added. */
  webhook?: Webhook;
  /** The ids that an added one may not have, since it would replace their webhooks. */
  taken?: string[];
  onSaved(webhook: Saved): void;
}

export function WebhookForm({ webhook, onSaved, onClose, ...props }: Props) {
  const [taken] = useState(props.taken ?? []);
  const [isForAll, setForAll] = useState(webhook?.all_types ?? true);
  const [types, setTypes] = useState(webhook && !webhook.all_types ? webhook.types : []);

  const save = async (fields: FormData) => {
    const id = webhook?.id ?? checkId(typed(fields, "id"));
    if (taken.includes(id)) throw mistake("id", "another webhook has this id");
    const body = { url: typed(fields, "url"), types: isForAll ? undefined : types };
    onSaved(await write("PUT", path`/webhooks/${id}`, body));
  };
  return (
    <Task
      title={webhook ? `Change ${webhook.id}` : "Add a webhook"}
      confirm="Save"
      disabled={!isForAll && types.length === 0}
      onConfirm={save}
      onClose={onClose}
    >
      {!webhook && <Input label="Id" name="id" required hint={ID_RULE} autocomplete="off" />}
      <Input
        label="Address"
        name="url"
        type="url"
        required
        hint="A public https address."
        defaultValue={webhook?.url}
      />
      <Check checked={isForAll} onChange={setForAll}>
        All events, those of later releases too
      </Check>
      {!isForAll && (
        <fieldset class="checks" aria-label="Events">
          {TYPES.map((type) => (
            <Check
              key={type}
              checked={types.includes(type)}
              onChange={(on) => setTypes(on ? [...types, type] : types.filter((other) => other !== type))}
            >
              <code>{type}</code>
            </Check>
          ))}
        </fieldset>
      )}
    </Task>
  );
}
