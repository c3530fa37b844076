// One sale: what is being bought on one side, and the door and the buy button on the other.

import { useEffect } from "preact/hooks";
import { submitting } from "../../shared/action";
import type { Sale } from "../../shared/api/types";
import { replaceRoute, route } from "../../shared/route";
import { useAvailability, useSale, useSaleState } from "../../shared/sale";
import { Select } from "../../shared/ui/fields";
import { State } from "../../shared/ui/labels";
import { Await, Stalled } from "../../shared/ui/notice";
import { Title } from "../../shared/ui/title";
import { words } from "../../shared/words";
import { BuyPanel } from "../buying/buy-panel";
import { buy, usePurchase } from "../buying/purchase";
import { type Editing, mostItems, NOBODY, sellBody, useDraft } from "./draft";
import { JourneyPicker } from "./journey-picker";
import { Offers } from "./offers";
import { Passengers } from "./passengers";
import { Seats } from "./seats";
import { chooseJourney, saleLink } from "./stops";

export function SalePage({ id }: { id: string }) {
  const load = useSale(id);
  if (load.data && load.problem?.code === "not_found") return <Removed />;
  return <Await load={load}>{(sale) => <OrderForm sale={sale} onStale={load.reload} />}</Await>;
}

function Removed() {
  return (
    <div class="empty" role="alert">
      <Title>{words().sale.removed}</Title>
      <a href="#/">{words().site.home}</a>
    </div>
  );
}

function OrderForm({ sale, onStale }: { sale: Sale; onStale(): void }) {
  const { query } = route.value;
  const ends = sale.kind === "train" ? chooseJourney(sale, query) : undefined;
  const availability = useAvailability(sale.id, { from: ends?.from.index, to: ends?.to.index });
  const offers = availability.data?.classes;
  const classId = (sale.classes.find(({ id }) => id === query.get("class")) ?? sale.classes[0])?.id ?? "";
  const offer = offers?.find(({ id }) => id === classId);
  const editing = useDraft(sale);
  const purchase = usePurchase(sale);
  const body = sellBody(editing.draft, classId, offer, ends);

  const repriced = purchase.problem?.code === "price_changed";
  // biome-ignore lint/correctness/useExhaustiveDependencies: once for each refusal, though each render has new functions
  useEffect(() => {
    if (!repriced) return;
    onStale();
    availability.reload();
  }, [repriced]);

  const change = (wanted: Partial<Parameters<typeof saleLink>[0]>) => {
    editing.edit({ seats: [] });
    replaceRoute(saleLink({ sale: sale.id, class: classId, ...ends, ...wanted }));
  };
  return (
    <form class={`order ${sale.kind}`} onSubmit={submitting(() => buy(sale, body))}>
      <div class="heading">
        <Title>{sale.name}</Title>
        <State state={useSaleState(sale)} />
      </div>
      <fieldset class="stack" disabled={purchase.locked}>
        {sale.kind === "train" && ends && <JourneyPicker train={sale} ends={ends} onChange={change} />}
        <Offers sale={sale} offers={offers} chosen={classId} onChoose={(id) => change({ class: id })} />
        <Stalled load={availability} />
        {sale.kind === "train" && ends ? (
          <>
            <Passengers train={sale} {...editing} />
            <Seats train={sale} classId={classId} ends={ends} {...editing} />
          </>
        ) : (
          mostItems(sale) > 1 && <Quantity most={mostItems(sale)} {...editing} />
        )}
      </fieldset>
      <BuyPanel sale={sale} body={body} ends={ends} offer={offer} purchase={purchase} />
    </form>
  );
}

function Quantity({ most, draft, edit }: { most: number } & Editing) {
  return (
    <div class="card">
      <Select
        label={words().sale.quantity}
        value={draft.passengers.length}
        options={Array.from({ length: most }, (_, i) => ({ value: i + 1, content: i + 1 }))}
        onChange={(quantity) => edit({ passengers: Array(quantity).fill(NOBODY) })}
      />
    </div>
  );
}
