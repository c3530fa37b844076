// Whether this site sells journeys or only goods, as far as the tab has seen. A shoe shop has no "tickets".

import { useEffect } from "preact/hooks";
import { Stored } from "../shared/storage";
import { words } from "../shared/words";

const seen = new Stored<true>("seen");

export function useWares(kinds: string[]): void {
  useEffect(() => {
    for (const kind of kinds) if (!seen.get(kind)) seen.set(kind, true);
  });
}

export function sellsOnlyGoods(): boolean {
  return seen.get("goods") === true && !seen.get("train");
}

export function ownWords() {
  return sellsOnlyGoods() ? words().goods : words().journeys;
}
