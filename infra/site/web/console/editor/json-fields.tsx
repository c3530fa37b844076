// A definition as the API's own JSON, for what the form does not offer.

import { useAction } from "../../shared/action";
import { asProblem, Problem } from "../../shared/api/problem";
import { Field } from "../../shared/ui/fields";
import { mistake, TextArea } from "../ui/form";
import { cause, Trouble } from "../ui/trouble";
import { isTree, type Tree } from "./tree";

/** The API's limit for an operator's request. */
const MAX_BYTES = 1024 * 1024;
const NAME = "definition";

export function JsonFields({ text, onChange }: { text: string; onChange(text: string): void }) {
  const reading = useAction();
  const open = async (file?: File) => {
    if (file && file.size > MAX_BYTES) throw new Problem("too_large", 413, "A definition may be up to 1 MiB.");
    if (file) onChange(await file.text());
  };
  return (
    <>
      <TextArea
        label="Definition"
        name={NAME}
        class="json"
        hint="Amounts are in minor units, and each time carries its offset."
        rows={18}
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
      />
      <Field
        label="Or read it from a file"
        type="file"
        accept=".json,application/json"
        onChange={({ currentTarget }) => reading.run(() => open(currentTarget.files?.[0]))}
      />
      <Trouble problem={reading.problem} />
    </>
  );
}

export function readJson(text: string): Tree {
  let definition: unknown;
  try {
    definition = JSON.parse(text);
  } catch (error) {
    throw mistake(NAME, `this is not JSON: ${asProblem(error).detail}`);
  }
  if (isTree(definition) && !Array.isArray(definition)) return definition;
  throw mistake(NAME, "must be a JSON object");
}

/** Shows the API's refusal at the text. Its names for the fields are the ones that stand there. */
export function inJsonWords(error: unknown): Problem {
  const problem = asProblem(error);
  const { field } = problem.more;
  if (problem.code !== "invalid" || field === NAME) return problem;
  return mistake(NAME, field ? `at ${field}: ${cause(problem)}` : cause(problem));
}
