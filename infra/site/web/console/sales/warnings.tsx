// What the API allowed in a sale but takes for a mistake. Only the answer to saving the sale tells of it.

import { signal } from "@preact/signals";

export const lastSaved = signal<{ id: string; warnings?: string[] } | undefined>(undefined);

export function Warnings({ sale }: { sale: string }) {
  const { id, warnings = [] } = lastSaved.value ?? {};
  if (id !== sale || warnings.length === 0) return null;
  return (
    <div class="notice bad" role="alert">
      <strong>The sale was saved, but check this:</strong>
      {warnings.map((warning) => (
        <p key={warning}>{warning}</p>
      ))}
    </div>
  );
}
