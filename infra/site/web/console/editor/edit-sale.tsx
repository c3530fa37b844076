// Editing a sale: change it in the form or as JSON, see what would change, and only then apply it.

import { useState } from "preact/hooks";
import { useAction } from "../../shared/action";
import { path } from "../../shared/api/http";
import { asProblem, Problem } from "../../shared/api/problem";
import type { Sale } from "../../shared/api/types";
import { useLoad } from "../../shared/load";
import { go } from "../../shared/route";
import { Stored } from "../../shared/storage";
import { Choices } from "../../shared/ui/fields";
import { Await } from "../../shared/ui/notice";
import { changeSale, readFresh } from "../sales/change";
import type { SaleProps } from "../types";
import { Form, Submit } from "../ui/form";
import { PagedTable } from "../ui/table";
import { Task } from "../ui/task";
import { type Change, changesBetween, definitionOf, patchBetween } from "./changes";
import { finished } from "./field";
import { inJsonWords, JsonFields, readJson } from "./json-fields";
import { inFormWords, SaleFields } from "./sale-fields";
import { fieldsOf } from "./sections";
import { isSame, type Tree } from "./tree";

const WAYS = [
  { value: "form", content: "Form" },
  { value: "json", content: "JSON" },
];

interface Draft {
  /** The definition when the editing began. */
  origin: Tree;
  tree: Tree;
  /** While it is edited as JSON, that is the draft, and `tree` is the form as it was left. */
  json?: string;
}

interface Preview {
  seen: Sale;
  patch: Tree;
  changes: Change[];
}

const drafts = new Stored<Draft>("edit-sale");

function edited({ tree, json }: Draft): Tree {
  return json === undefined ? finished(tree, fieldsOf(tree)) : definitionOf(readJson(json));
}

/** What others have changed since the editing began stays, unless this edit would overwrite it. */
async function previewOf(sale: string, draft: Draft): Promise<Preview> {
  const after = edited(draft);
  const patch = patchBetween(draft.origin, after);
  const seen = await readFresh(sale);
  const now = definitionOf(seen);
  const clashes = (name: string) => !isSame(now[name], draft.origin[name]) && !isSame(now[name], patch[name]);
  if (Object.keys(patch).some(clashes)) {
    const why =
      "Someone has changed the same part of the sale since you began. Discard your changes, and start from theirs.";
    throw new Problem("changed", 409, why);
  }
  return { seen, patch, changes: changesBetween(now, { ...now, ...patch }) };
}

export function EditSale({ sale, onChange }: SaleProps) {
  const fresh = useLoad(`${sale.id} ${drafts.get(sale.id) ? "kept" : sale.revision}`, () => readFresh(sale.id));
  const origin = fresh.data && definitionOf(fresh.data);
  const draft = drafts.get(sale.id) ?? (origin && { origin, tree: origin });
  return (
    <section class="card stack form-card">
      <h2>Edit the sale</h2>
      {draft ? <Editor id={sale.id} draft={draft} onChange={onChange} /> : <Await load={fresh}>{() => null}</Await>}
    </section>
  );
}

function Editor({ id, draft, onChange }: { id: string; draft: Draft; onChange(sale: Sale): void }) {
  const action = useAction();
  const [preview, setPreview] = useState<Preview>();
  const keep = (part: Partial<Draft>) => drafts.set(id, { ...draft, ...part });

  const switchTo = async (way: string) => {
    const tree = edited(draft);
    keep({ tree, json: way === "json" ? JSON.stringify(tree, null, 2) : undefined });
  };
  const apply = async ({ seen, patch }: Preview) => {
    try {
      onChange(await changeSale(seen, patch));
    } catch (error) {
      if (asProblem(error).code !== "invalid") throw error;
      // The dialog closes, and the mistake shows at its field.
      const problem = draft.json === undefined ? inFormWords(error, draft.tree) : inJsonWords(error);
      setPreview(undefined);
      return action.run(() => Promise.reject(problem));
    }
    drafts.set(id, undefined);
    go(path`#/sales/${id}`);
  };

  const buttons = (
    <>
      <button type="button" class="button" disabled={!drafts.get(id)} onClick={() => drafts.set(id, undefined)}>
        Discard the changes
      </button>
      <Submit action={action}>Preview the change</Submit>
    </>
  );
  return (
    <>
      <Form action={action} onSubmit={() => previewOf(id, draft).then(setPreview)} buttons={buttons} noValidate>
        <Choices
          label="Edit as"
          look="chips"
          value={draft.json === undefined ? "form" : "json"}
          options={WAYS}
          onChange={(way) => action.run(() => switchTo(way))}
        />
        {draft.json === undefined ? (
          <SaleFields tree={draft.tree} onChange={(tree) => keep({ tree })} />
        ) : (
          <JsonFields text={draft.json} onChange={(json) => keep({ json })} />
        )}
      </Form>
      {preview && (
        <Task
          title="What would change"
          confirm="Apply the change"
          disabled={Object.keys(preview.patch).length === 0}
          onConfirm={() => apply(preview)}
          onClose={() => setPreview(undefined)}
        >
          <PagedTable
            label="Changes"
            rows={preview.changes}
            none="Nothing would change."
            columns={{
              What: ({ what }) => what,
              Now: ({ before }) => before ?? "—",
              Then: ({ after }) => <strong>{after ?? "—"}</strong>,
            }}
          />
          <p class="hint">What has been sold keeps its price and terms, and follows new times.</p>
        </Task>
      )}
    </>
  );
}
