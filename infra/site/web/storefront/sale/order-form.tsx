// What is being bought on one side, and the door and the buy button on the other.

import { useEffect } from "preact/hooks";
import { submitting } from "../../shared/action";
import type { Reservation, Sale } from "../../shared/api/types";
import { remaining } from "../../shared/rights";
import { replaceRoute } from "../../shared/route";
import { useSaleState } from "../../shared/sale";
import { State } from "../../shared/ui/labels";
import { lazy } from "../../shared/ui/lazy";
import { Stalled } from "../../shared/ui/notice";
import { Title } from "../../shared/ui/title";
import { words } from "../../shared/words";
import { BuyPanel } from "../buying/buy-panel";
import { OwnNotices, useOwn } from "../buying/own";
import { buy, usePurchase } from "../buying/purchase";
import { Picture } from "../picture";
import { type Asked, type Basket, orderLink } from "./address";
import { Description } from "./description";
import { useDraft, withoutSeats } from "./draft";
import { carriesOver, changesNothing, useQuote } from "./exchange";
import { JourneyPicker } from "./journey-picker";
import { useNewsOfSales } from "./news";
import { Offers } from "./offers";
import { sellBody, shortPart, totalOf, waitBody } from "./order";
import { AddTrain, TrainHeading } from "./order-notes";
import { askedOf, type Part, useParts } from "./parts";
import { Passengers } from "./passengers";
import { Quantity } from "./quantity";
import { Seats } from "./seats";

const ExchangeNotice = lazy(async () => (await import("./exchange-notice")).ExchangeNotice);

interface Props {
  sales: Sale[];
  basket: Basket;
  /** The reservation that is being exchanged. */
  old?: Reservation;
  onStale(): void;
  /** The sales have just been seen to be as they were. */
  onCurrent(): void;
}

export function OrderForm({ sales, basket, old, onStale, onCurrent }: Props) {
  const sale = sales[0] as Sale;
  const { parts, availability } = useParts(sales, basket.parts, old);
  useNewsOfSales(sales, availability, { onStale, onCurrent });
  const editing = useDraft(parts, old && remaining(old));
  const { draft } = editing;

  const carried = old !== undefined && carriesOver(old, parts);
  const body = { ...sellBody(parts, draft), replaces: old?.id, ...(carried && { passengers: undefined }) };
  const quote = useQuote(parts, body);
  const amount = old ? quote.data?.amount : totalOf(parts, draft);

  const purchase = usePurchase(sale, body, parts, shortPart(parts, draft) !== undefined);
  const own = useOwn(sale, purchase);
  // In an exchange the old seats count as free, so the counts on show say too little.
  const short = old && purchase.problem?.code !== "sold_out" ? undefined : shortPart(parts, draft);
  const holding = own.holds.length > 0;
  const mayWait = sale.waitlist && parts.length === 1 && !old && !holding;
  const waits = Boolean(mayWait && short?.stock && short.stock.available < draft.passengers.length);
  const unchanged = old !== undefined && changesNothing(old, parts);

  const { problem } = purchase;
  // biome-ignore lint/correctness/useExhaustiveDependencies: once for each refusal, though each render has new functions
  useEffect(() => {
    if (problem?.code !== "price_changed" && problem?.code !== "sold_out") return;
    availability.reload();
    if (problem.code === "sold_out") return;
    onStale();
    quote.reload();
  }, [problem]);

  const show = (asked: Asked[]) => replaceRoute(orderLink({ ...basket, parts: asked }));
  const change = (part: Part, wanted: Partial<Asked>) => {
    if (!("offer" in wanted) || wanted.class) editing.edit({ passengers: withoutSeats(draft, part) });
    show(parts.map((each) => ({ ...askedOf(each), ...(each === part && wanted) })));
  };
  const submit = () => (waits ? buy(sale, "wait", waitBody(body)) : buy(sale, "buy", { ...body, amount }));

  return (
    <form class={`order ${sale.kind}`} onSubmit={submitting(submit)} onKeyDown={ignoreEnterInFields}>
      <div class="stack intro">
        {parts.length > 1 ? <Title>{words().sale.yourJourney}</Title> : <Introduction sale={sale} />}
        <OwnNotices own={own} />
        {old && <ExchangeNotice old={old} parts={parts} onChange={show} />}
      </div>
      <fieldset class="stack" disabled={purchase.locked}>
        {Array.from(parts.entries(), ([index, part]) => (
          <div key={index} class="stack">
            {parts.length > 1 && (
              <TrainHeading part={part} onRemove={() => show(parts.toSpliced(index, 1).map(askedOf))} />
            )}
            {part.sale.kind === "train" && part.ends && (
              <JourneyPicker
                train={part.sale}
                ends={part.ends}
                asked={basket.parts[index] ?? {}}
                onChange={(ends) => change(part, ends)}
              />
            )}
            <Offers part={part} holds={own.holds} old={old} onChange={(wanted) => change(part, wanted)} />
          </div>
        ))}
        <Stalled load={availability} />
        {sale.kind === "goods" && !old && <Quantity parts={parts} {...editing} />}
        {sale.kind === "train" && (
          <>
            <AddTrain parts={parts} replaces={old?.id} />
            {!carried && <Passengers parts={parts} fixed={old !== undefined} problem={problem} {...editing} />}
            <Seats parts={parts} old={old} {...editing} />
          </>
        )}
      </fieldset>
      <BuyPanel
        sales={sales}
        order={{ parts, draft, amount, short, waits, holding, unchanged }}
        exchange={old && { old, quote }}
        purchase={purchase}
        onChange={change}
      />
    </form>
  );
}

/** Buying takes the button. A phone's keyboard offers Enter after every name. */
function ignoreEnterInFields(event: KeyboardEvent): void {
  const inField = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
  if (event.key === "Enter" && inField && !event.isComposing) event.preventDefault();
}

function Introduction({ sale }: { sale: Sale }) {
  return (
    <>
      <Picture sale={sale} />
      <div class="heading">
        <Title>{sale.name}</Title>
        <State state={useSaleState(sale)} />
      </div>
      <Description sale={sale} />
    </>
  );
}
