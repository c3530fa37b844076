// When things do not go to plan: a late train, a carriage that is lost, a sale that is called off.

import type { SaleProps } from "../types";
import { Carriages } from "./carriages";
import { Timetable } from "./delay";
import { Ending } from "./ending";

export function Disruptions({ sale, onChange }: SaleProps) {
  return (
    <>
      {sale.kind === "train" && sale.state !== "cancelled" && (
        <>
          <Timetable train={sale} onChange={onChange} />
          <Carriages train={sale} onChange={onChange} />
        </>
      )}
      <Ending sale={sale} />
    </>
  );
}
