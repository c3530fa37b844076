// A refusal, for staff: they get the API's own account of it, which a buyer is spared.

import type { ComponentChildren } from "preact";
import type { Problem } from "../../shared/api/problem";
import { Refusal } from "../../shared/ui/notice";
import { capitalised, inWords } from "../text";

/** These are about the session, and read the same as in the storefront. */
const SHARED = ["unauthenticated", "forbidden", "renewal_failed", "token_unusable"];

/** What is wrong, without the API's name for the field. */
export function cause({ detail, more: { field } }: Problem): string {
  const own = field && detail.startsWith(field) ? detail.slice(field.length).replace(/^:? /, "") : detail;
  return /[.?]$/.test(own) ? own : `${own}.`;
}

function sentence(problem: Problem): string {
  if (problem.passing) {
    return "No answer came, so this may or may not have gone through. Pressing the button again is safe: it counts once.";
  }
  if (problem.code === "key_reused") return "An earlier try went through after all. Go back, and check what it did.";
  if (!problem.detail) return `${inWords(problem.code)}.`;
  const { field } = problem.more;
  return field ? `${inWords(field)}: ${cause(problem)}` : capitalised(cause(problem));
}

export function Trouble({ problem, children }: { problem?: Problem; children?: ComponentChildren }) {
  if (!problem || SHARED.includes(problem.code)) return <Refusal problem={problem} />;
  return (
    <div class="notice bad" role="alert">
      <p>{sentence(problem)}</p>
      {children}
    </div>
  );
}
