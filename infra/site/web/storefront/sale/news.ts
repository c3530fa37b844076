// The stock's answers say whether their sales have changed, which halves what an open page asks for.

import { useEffect } from "preact/hooks";
import type { Availability, Sale } from "../../shared/api/types";
import type { Loaded } from "../../shared/load";

interface Listener {
  onStale(): void;
  onCurrent(): void;
}

export function useNewsOfSales(sales: Sale[], { data, problem }: Loaded<Availability[]>, listener: Listener): void {
  // biome-ignore lint/correctness/useExhaustiveDependencies: once for each answer
  useEffect(() => {
    if (!data) return;
    const isCurrent = ({ revision, state }: Sale, index: number) =>
      data[index]?.revision === revision && data[index].state === state;
    if (sales.every(isCurrent)) listener.onCurrent();
    else listener.onStale();
  }, [data]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: once for each refusal
  useEffect(() => {
    // The sale has been deleted, or no longer has these stops.
    if (problem && !problem.passing) listener.onStale();
  }, [problem]);
}
