import type { Sale } from "../../shared/api/types";

export function Description({ sale: { description } }: { sale: Sale }) {
  return description ? (
    <p class="description" dir="auto">
      {description}
    </p>
  ) : null;
}
