// What the parts of a sale are called: by the operator if they said, and otherwise by their ids.

import type { Rate, Sale, SaleClass } from "../shared/api/types";
import { className } from "../shared/ui/labels";

function classOf(sale: Sale | undefined, id: string): SaleClass | undefined {
  return sale?.classes.find((each) => each.id === id);
}

/** `onTrain` serves while the sale has not been read. Only a train's common class ids are translated. */
export function nameOfClass(sale: Sale | undefined, id: string, onTrain = sale?.kind === "train"): string {
  const name = classOf(sale, id)?.name;
  return onTrain ? className(id, name) : (name ?? id);
}

export function nameOfOffer(sale: Sale | undefined, classId: string, id?: string | null): string | undefined {
  return nameOfRate(classOf(sale, classId)?.offers, id);
}

export function nameOfRate(rates: Rate[] | undefined, id?: string | null): string | undefined {
  return rates?.find((rate) => rate.id === id)?.name ?? id ?? undefined;
}
