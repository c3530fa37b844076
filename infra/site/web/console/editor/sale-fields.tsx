import { asProblem, Problem } from "../../shared/api/problem";
import { Check, Input, Menu, TextArea } from "../ui/form";
import { cause } from "../ui/trouble";
import { type Field, isOn, textOf, withFlag, withText } from "./field";
import { fieldsOf, type Group, sectionsOf } from "./sections";
import { listAt, type Tree, valueAt, withValue } from "./tree";

interface Editing {
  tree: Tree;
  onChange(tree: Tree): void;
}

export function SaleFields({ tree, onChange }: Editing) {
  return sectionsOf(tree).map(({ title, isOpen, groups, adding = [] }) => (
    <details key={title} class="fold" open={isOpen}>
      <summary>{title}</summary>
      <div class="stack">
        {groups.map((group) => (
          <GroupFields key={group.fields[0]?.path} group={group} tree={tree} onChange={onChange} />
        ))}
        <div class="actions">
          {adding.map(({ label, list, blank }) => (
            <button
              key={list}
              type="button"
              class="button small"
              onClick={() => onChange(withValue(tree, list, [...listAt(tree, list), blank]))}
            >
              {label}
            </button>
          ))}
        </div>
      </div>
    </details>
  ));
}

function GroupFields({ group: { title, fields, entry }, tree, onChange }: Editing & { group: Group }) {
  const controls = (wanted: Field[]) =>
    wanted.map((field) => <Control key={field.label} field={field} tree={tree} onChange={onChange} />);
  const isRemovable = entry && (entry.list !== "classes" || listAt(tree, "classes").length > 1);
  return (
    <fieldset class={title ? "stack boxed" : "stack"}>
      {title && <legend>{title}</legend>}
      <div class="fields">{controls(fields.filter(({ kind }) => kind !== "flag"))}</div>
      <div class="checks">
        {controls(fields.filter(({ kind }) => kind === "flag"))}
        {isRemovable && (
          <button
            type="button"
            class="button small"
            aria-label={`Remove ${title}`}
            onClick={() => onChange(withValue(tree, entry.list, listAt(tree, entry.list).toSpliced(entry.index, 1)))}
          >
            Remove
          </button>
        )}
      </div>
    </fieldset>
  );
}

function Control({ field, tree, onChange }: Editing & { field: Field }) {
  const described = { label: field.label, name: field.path, hint: field.hint };
  if (field.kind === "flag") {
    return (
      <Check checked={isOn(tree, field)} onChange={(on) => onChange(withFlag(tree, field, on))}>
        {field.label}
      </Check>
    );
  }
  if (field.kind === "choice") {
    const choose = (value: unknown) => onChange(withValue(tree, field.path, value));
    return (
      <Menu {...described} value={valueAt(tree, field.path) ?? undefined} options={field.options} onChange={choose} />
    );
  }

  const text = {
    ...described,
    required: field.required,
    value: textOf(tree, field),
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) =>
      onChange(withText(tree, field, currentTarget.value)),
  };
  if (field.kind === "paragraph") return <TextArea {...text} rows={3} />;
  if (field.kind === "moment" || field.kind === "stopTime") return <Input {...text} type="datetime-local" />;
  const inputMode = field.kind === "money" ? "decimal" : field.kind === "whole" ? "numeric" : "text";
  return <Input {...text} inputMode={inputMode} autocomplete="off" />;
}

/** Where the API's refusal names another field, it is given the name that the form has for it. */
export function inFormWords(error: unknown, tree: Tree): Problem {
  const problem = asProblem(error);
  if (problem.code !== "invalid") return problem;
  const labels = new Map(fieldsOf(tree).map(({ path, label }) => [path.split(".").at(-1), label]));
  const detail = cause(problem).replaceAll(/`(\w+)`|\b([a-z]+_[a-z_]+)\b/g, (whole, quoted, bare) => {
    const label = labels.get(quoted ?? bare);
    return label ? `“${label}”` : whole;
  });
  return new Problem(problem.code, problem.status, detail, problem.more);
}
