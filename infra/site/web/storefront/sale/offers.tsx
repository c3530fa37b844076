import type { ClassAvailability, Sale } from "../../shared/api/types";
import { money } from "../../shared/money";
import { Choices } from "../../shared/ui/fields";
import { className } from "../../shared/ui/labels";
import { count, words } from "../../shared/words";

export function Left({ available, exact }: Pick<ClassAvailability, "available" | "exact">) {
  const { left, aboutLeft, soldOut } = words().sale;
  if (available === 0) return <span class="left none">{soldOut}</span>;
  return <span class="left">{(exact ? left : aboutLeft)(count(available))}</span>;
}

interface Props {
  sale: Sale;
  offers?: ClassAvailability[];
  chosen: string;
  onChoose(id: string): void;
}

/** The sale's classes, with their prices and what is left as soon as that is known. */
export function Offers({ sale, offers, chosen, onChoose }: Props) {
  const isTrain = sale.kind === "train";
  const label = isTrain ? words().sale.class : words().sale.option;
  const options = sale.classes.map(({ id }) => {
    const offer = offers?.find((offer) => offer.id === id);
    const content = (
      <>
        <span class="offer-name">{isTrain ? className(id) : id}</span>{" "}
        <span class="price">{offer ? money(offer.price, sale.currency) : "…"}</span> {offer && <Left {...offer} />}
      </>
    );
    return { value: id, content };
  });
  return (
    <section class="card stack">
      <h2>{label}</h2>
      <Choices label={label} look="offers" value={chosen} options={options} onChange={onChoose} />
    </section>
  );
}
