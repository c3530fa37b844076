// Why a purchase did not go through, and what the buyer can do instead.

import type { Problem } from "../../shared/api/problem";
import { Refusal } from "../../shared/ui/notice";
import { words } from "../../shared/words";
import { searchLike } from "../journeys/address";
import { nameOfClass } from "../names";
import type { Asked } from "../sale/address";
import type { Draft } from "../sale/draft";
import type { Part } from "../sale/parts";
import { conflictIn } from "../sale/passengers";
import type { Purchase } from "./purchase";
import type { Order } from "./standing";

const MAX_ALTERNATIVES = 3;

export function Setback({ purchase: { stage, problem }, order }: { purchase: Purchase; order: Order }) {
  if (!problem || stage === "retrying") return null;
  const train = order.parts.length > 1 && order.parts[problem.more.segment ?? -1]?.sale.name;
  const where = train && (
    <p>
      <bdi>{train}</bdi>
    </p>
  );
  const sentence = sentenceFor(problem, order.draft);
  if (sentence) {
    return (
      <div class="notice bad" role="alert">
        <p>{sentence}</p>
        {where}
      </div>
    );
  }
  return <Refusal problem={problem}>{stage === "unsure" ? <p>{words().buy.unsure}</p> : where}</Refusal>;
}

/** For the refusals of which the page knows more than their code says. */
function sentenceFor(problem: Problem, { passengers }: Draft): string | undefined {
  // What is left is told beside this, from counts that stay fresh.
  if (problem.code === "sold_out") return words().buy.missed;

  const index = conflictIn(problem);
  if (index === undefined) return undefined;
  const numbers = passengers.map(({ document }) => document.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, ""));
  const repeated = numbers[index] && numbers.indexOf(numbers[index]) < index;
  return (repeated ? words().passengers.twice : words().passengers.conflict)(index + 1);
}

interface Props {
  order: Order;
  replaces?: string;
  onChange(part: Part, wanted: Partial<Asked>): void;
}

export function Alternatives({ order: { short, parts, draft, holding }, replaces, onChange }: Props) {
  const text = words().sale;
  if (!short || holding) return null;
  const { sale, ends, classes = [] } = short;
  const others = classes.filter(({ id, available }) => id !== short.classId && available >= draft.passengers.length);
  const leaves = parts.length === 1 && ends?.from.departs_at;
  return (
    <div class="actions">
      {others.slice(0, MAX_ALTERNATIVES).map(({ id }) => (
        <button
          key={id}
          type="button"
          class="button small wrapping"
          onClick={() => onChange(short, { class: id, offer: undefined })}
        >
          {text.instead(nameOfClass(sale, id))}
        </button>
      ))}
      {ends && leaves && (
        <a
          class="button small wrapping"
          href={searchLike(ends.from, ends.to, leaves, { basket: { parts: [], replaces } })}
        >
          {text.otherTrains}
        </a>
      )}
    </div>
  );
}
