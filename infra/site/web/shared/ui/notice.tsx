// Telling the reader what went wrong, or that something is still coming.

import type { ComponentChildren } from "preact";
import type { Problem } from "../api/problem";
import type { Loaded } from "../load";
import { isWatched } from "../outage";
import { span } from "../times";
import { wordFor, words } from "../words";

/** For these the sentence alone would not say what to change, so the cause follows, in the API's English. */
const NEED_DETAIL = ["invalid", "too_large", "sign_in_failed", "token_unusable"];

export function Refusal({ problem, children }: { problem?: Problem; children?: ComponentChildren }) {
  if (!problem) return null;
  const { code, detail, more } = problem;
  const known = Object.hasOwn(words().refusals, code);
  return (
    <div class="notice bad" role="alert">
      <p>
        {wordFor(words().refusals, known ? code : "unexpected")}
        {code === "rate_limited" && more.retryAfterSeconds && ` (${span(more.retryAfterSeconds)})`}
      </p>
      {detail && (!known || NEED_DETAIL.includes(code)) && (
        <p class="small" lang="en">
          {more.field && !detail.includes(more.field) ? `${more.field}: ${detail}` : detail}
        </p>
      )}
      {children}
    </div>
  );
}

/** Why a read stopped, with a way to start it again. Trouble that is still being retried is not shown. */
export function Stalled({ load }: { load: Pick<Loaded<unknown>, "problem" | "resting" | "reload"> }) {
  if (isWatched() && load.problem?.passing) return null;
  return (
    <Refusal problem={load.resting ? load.problem : undefined}>
      <button type="button" class="button small" onClick={load.reload}>
        {words().site.retry}
      </button>
    </Refusal>
  );
}

/** Shows data once it has come, and keeps showing it if a later read fails, unless that finds it deleted. */
export function Await<T>({ load, children }: { load: Loaded<T>; children: (data: T) => ComponentChildren }) {
  if (load.problem?.code === "not_found") return <Stalled load={load} />;
  return (
    <>
      <Stalled load={load} />
      {load.data === undefined ? !load.resting && <p class="loading">{words().site.loading}</p> : children(load.data)}
    </>
  );
}

export function More({ list }: { list: { hasMore: boolean; more(): void } }) {
  return list.hasMore ? (
    <button type="button" class="button more" onClick={list.more}>
      {words().site.more}
    </button>
  ) : null;
}
