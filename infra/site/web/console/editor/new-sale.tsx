// Defining a sale: a form for a drop, and the API's own JSON for a train. The tab keeps the work until it is saved.

import { useState } from "preact/hooks";
import { useAction } from "../../shared/action";
import { path } from "../../shared/api/http";
import { asProblem } from "../../shared/api/problem";
import type { Sale } from "../../shared/api/types";
import { serverNow } from "../../shared/clock";
import { go } from "../../shared/route";
import { Stored } from "../../shared/storage";
import { addDays, stopDate } from "../../shared/times";
import { Choices } from "../../shared/ui/fields";
import { Title } from "../../shared/ui/title";
import { write } from "../api";
import { lastSaved } from "../sales/warnings";
import { Form, Input, mistake, Submit } from "../ui/form";
import { checkId, ID_RULE } from "../ui/id";
import { finished } from "./field";
import { inJsonWords, JsonFields, readJson } from "./json-fields";
import { inFormWords, SaleFields } from "./sale-fields";
import { fieldsOf } from "./sections";
import type { Tree } from "./tree";

const WAYS = [
  { value: "form", content: "A drop of goods" },
  { value: "json", content: "A train, or any JSON definition" },
];

interface Draft {
  id: string;
  way: string;
  tree: Tree;
  json: string;
}

const drafts = new Stored<Draft>("new-sale");

/** A train to edit, which opens today and runs in a week. */
function exampleTrain(today: string): object {
  const at = (clock: string) => `${addDays(today, 7)}T${clock}:00+00:00`;
  const stops = [
    { name: "Harbour", departs_at: at("08:00") },
    { name: "Junction", arrives_at: at("09:10"), departs_at: at("09:15") },
    { name: "Summit", arrives_at: at("10:40") },
  ];
  const classes = [{ id: "second", carriages: [{ name: "1", seats: 64, layout: "AB_CD" }], leg_fares: [1200, 1500] }];
  return {
    kind: "train",
    name: "Morning service",
    currency: "EUR",
    opens_at: `${today}T00:00:00+00:00`,
    stops,
    classes,
  };
}

function blankDraft(): Draft {
  const now = new Date(serverNow()).toISOString();
  const tree = {
    kind: "goods",
    opens_at: `${now.slice(0, 16)}:00Z`,
    classes: [{ id: "standard" }],
    hold_seconds: 1800,
    limit_per_buyer: 1,
    refund_fee_percent: 0,
    spread_seconds: 0,
    challenge: "none",
  };
  return { id: "", way: "form", tree, json: JSON.stringify(exampleTrain(stopDate(now)), null, 2) };
}

async function create(draft: Draft): Promise<void> {
  const id = checkId(draft.id.trim());
  const isForm = draft.way === "form";
  const definition = isForm ? finished(draft.tree, fieldsOf(draft.tree)) : readJson(draft.json);
  try {
    lastSaved.value = await write<Sale>("PUT", path`/sales/${id}`, definition);
  } catch (error) {
    if (asProblem(error).code === "sale_exists") throw mistake("id", "another sale has this id, or once had it");
    throw isForm ? inFormWords(error, draft.tree) : inJsonWords(error);
  }
  drafts.set("", undefined);
  go(path`#/sales/${id}`);
}

export function NewSale() {
  const [blank] = useState(blankDraft);
  const kept = drafts.get("");
  const draft = kept ?? blank;
  const change = (part: Partial<Draft>) => drafts.set("", { ...draft, ...part });
  const action = useAction();

  const buttons = (
    <>
      <button type="button" class="button" disabled={!kept} onClick={() => drafts.set("", undefined)}>
        Start again
      </button>
      <Submit action={action}>Create the sale</Submit>
    </>
  );
  return (
    <div class="stack narrow">
      <Title>New sale</Title>
      <div class="card">
        <Form action={action} onSubmit={() => create(draft)} buttons={buttons} noValidate>
          <Choices label="Kind" look="chips" value={draft.way} options={WAYS} onChange={(way) => change({ way })} />
          <Input
            label="Id"
            name="id"
            required
            autocomplete="off"
            hint={`${ID_RULE} It cannot be changed later.`}
            value={draft.id}
            onInput={({ currentTarget }) => change({ id: currentTarget.value })}
          />
          {draft.way === "form" ? (
            <SaleFields tree={draft.tree} onChange={(tree) => change({ tree })} />
          ) : (
            <JsonFields text={draft.json} onChange={(json) => change({ json })} />
          )}
        </Form>
      </div>
    </div>
  );
}
