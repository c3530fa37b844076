// Defining a sale: a form for a drop, and the API's own JSON for a train or anything the form does not offer.

import { useState } from "preact/hooks";
import { submitting, useAction } from "../../shared/action";
import { path } from "../../shared/api/http";
import { retrying } from "../../shared/api/retry";
import { go } from "../../shared/route";
import { authorized } from "../../shared/session";
import { Choices, Field } from "../../shared/ui/fields";
import { Refusal } from "../../shared/ui/notice";
import { Title } from "../../shared/ui/title";
import { DropFields, dropDefinition } from "./drop-fields";
import { JsonFields, jsonDefinition } from "./json-fields";
import { lastDefined } from "./warnings";

const WAYS = [
  { value: "drop", content: "A drop of goods" },
  { value: "json", content: "A train, or any JSON definition" },
];

export function NewSale() {
  const [way, setWay] = useState("drop");
  const action = useAction();
  const create = async (fields: FormData) => {
    const id = String(fields.get("id"));
    const body = way === "drop" ? dropDefinition(fields) : jsonDefinition(fields);
    lastDefined.value = await retrying(() => authorized(path`/v1/admin/sales/${id}`, { method: "PUT", body }));
    go(path`#/sales/${id}`);
  };
  return (
    <div class="stack narrow">
      <Title>New sale</Title>
      <form class="card stack" onSubmit={submitting((fields) => action.run(() => create(fields)))}>
        <Choices label="Kind" look="chips" value={way} options={WAYS} onChange={setWay} />
        <Field
          label="Id"
          name="id"
          required
          maxLength={64}
          pattern="[A-Za-z0-9][A-Za-z0-9._\-]*"
          hint="Letters, digits, dots, dashes and underscores. A sale's id cannot be changed later."
        />
        {way === "drop" ? <DropFields /> : <JsonFields />}
        <Refusal problem={action.problem} />
        <div class="actions end">
          <button type="submit" class="button primary" aria-busy={action.working}>
            Create the sale
          </button>
        </div>
      </form>
    </div>
  );
}
