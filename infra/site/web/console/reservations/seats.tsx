import type { Item } from "../../shared/api/types";
import { useLoad } from "../../shared/load";
import { readSale } from "../../shared/sale";
import { stretchesOf } from "../../shared/seats";
import { Between } from "../../shared/ui/labels";
import { seatName } from "../text";
import type { Part } from "./parts";

/** An item's seat or, if its passenger changes on the way, each seat with its stretch. */
export function Seats({ item, part }: { item: Item; part: Part }) {
  return item.moves?.length ? <Stretches item={item} part={part} /> : seatName(item);
}

function Stretches({ item, part }: { item: Item; part: Part }) {
  const { data: sale } = useLoad(part.sale, () => readSale(part.sale));
  const stop = (index: number) => (sale?.kind === "train" && sale.stops[index]) || { name: `stop ${index + 1}` };
  return stretchesOf(item, part.from?.index ?? 0, part.to?.index ?? 0).map((stretch) => (
    <p key={stretch.from}>
      {seatName(stretch)}{" "}
      <span class="hint">
        <Between from={stop(stretch.from)} to={stop(stretch.to)} />
      </span>
    </p>
  ));
}
