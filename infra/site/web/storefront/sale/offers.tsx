// A sale's classes, and the chosen one's offers, with their prices and what is left.

import type { ClassAvailability, FareTerms, Reservation, Segment } from "../../shared/api/types";
import { money } from "../../shared/money";
import { segmentsOf, unusedSegments } from "../../shared/rights";
import { Choices } from "../../shared/ui/fields";
import { count, words } from "../../shared/words";
import { nameOfClass } from "../names";
import type { Asked } from "./address";
import { classesOnSale, type Part, termsOf } from "./parts";

type Counted = Pick<ClassAvailability, "available" | "exact" | "with_seat_change">;

/** `yours` is said to a reader who has some of it, and must not be told that it is gone. */
export function Left({ available, exact, with_seat_change, yours }: Counted & { yours?: string }) {
  const text = words().sale;
  if (available > 0) return <span class="left">{(exact ? text.left : text.aboutLeft)(count(available))}</span>;
  if (yours) return <span class="left">{yours}</span>;
  if (with_seat_change) return <span class="left">{text.withSeatChange}</span>;
  return <span class="left none">{text.soldOut}</span>;
}

/** Changes go unmentioned where there are no refunds either. */
export function termsInWords(terms: FareTerms, currency: string): string {
  const text = words().sale;
  const refunds = terms.refundable ? text.refunds(terms.refund_fee_percent) : text.noRefunds;
  if (!terms.exchangeable) return terms.refundable ? `${refunds} ${text.noExchanges}` : refunds;
  return `${refunds} ${terms.exchange_fee > 0 ? text.exchanges(money(terms.exchange_fee, currency)) : text.freeExchanges}`;
}

interface Props {
  part: Part;
  holds: Reservation[];
  /** The reservation that is being exchanged, whose stock counts as free. */
  old?: Reservation;
  onChange(wanted: Partial<Asked>): void;
}

export function Offers({ part, holds, old, onChange }: Props) {
  const { sale, classes, classId } = part;
  const label = sale.kind === "train" ? words().sale.class : words().sale.option;
  const options = classesOnSale(sale).map(({ id }) => {
    const stock = classes?.find((each) => each.id === id);
    const isThis = (segment: Segment) => segment.sale === sale.id && segment.class === id;
    const held = holds.flatMap(segmentsOf).some(isThis) ? words().sale.yours : undefined;
    const yours = old && unusedSegments(old).some(isThis) ? words().exchange.yours : held;
    const content = (
      <>
        <bdi class="offer-name">{nameOfClass(sale, id)}</bdi>{" "}
        <span class="price">{stock ? money(stock.price, sale.currency) : "…"}</span>{" "}
        {stock && <Left {...stock} yours={yours} />}
      </>
    );
    return { value: id, content };
  });
  const choose = (id: string) => onChange({ class: id, offer: undefined });
  return (
    <section class="card stack">
      <h2>{label}</h2>
      <Choices label={label} look="offers" value={classId} options={options} onChange={choose} />
      <Fares part={part} onChoose={(id) => onChange({ offer: id || undefined })} />
    </section>
  );
}

function Fares({ part: { sale, stock, offer }, onChoose }: { part: Part; onChoose(id: string): void }) {
  const text = words().sale;
  if (!stock?.offers?.length) return null;
  const label = sale.kind === "train" ? text.fare : text.price;
  const regular = { ...termsOf({ sale }), id: "", name: text.regular, price: stock.price, available: stock.available };
  const options = [regular, ...stock.offers]
    .sort((a, b) => a.price - b.price)
    .map((each) => ({
      value: each.id,
      content: (
        <>
          <bdi class="offer-name">{each.name ?? each.id}</bdi>{" "}
          <span class="price">{money(each.price, sale.currency)}</span>{" "}
          <span class="hint">{termsInWords(each, sale.currency)}</span>{" "}
          {each.available < stock.available && <Left available={each.available} exact={stock.exact} />}
        </>
      ),
    }));
  return (
    <>
      <h3>{label}</h3>
      <Choices label={label} look="fare-list" value={offer?.id ?? ""} options={options} onChange={onChoose} />
    </>
  );
}
