// A reservation names its sales only by id.

import { useLoad } from "../../shared/load";
import { readSale } from "../../shared/sale";
import { SaleLink } from "../ui/table";

const MOST_REMEMBERED = 500;

const names = new Map<string, Promise<string | undefined>>();

/** A list of many reservations in one sale reads that sale once. */
function nameOf(id: string): Promise<string | undefined> {
  if (names.size >= MOST_REMEMBERED) names.clear();
  const unknown = () => {
    names.delete(id);
    return undefined;
  };
  const name = names.get(id) ?? readSale(id).then((sale) => sale.name, unknown);
  names.set(id, name);
  return name;
}

/** A link to the sale. Its id stands in for a name that cannot be read. */
export function SaleName({ id }: { id: string }) {
  return <SaleLink id={id} name={useLoad(id, () => nameOf(id)).data} />;
}
