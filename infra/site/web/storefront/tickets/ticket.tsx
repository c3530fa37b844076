import { money } from "../../shared/money";
import { moment, stopDay } from "../../shared/times";
import { className, Facts } from "../../shared/ui/labels";
import { QrCode } from "../../shared/ui/qr-code";
import { words, wordsFor } from "../../shared/words";
import { Trip } from "../trip";
import type { Face, Move } from "./face";

export function Tickets({ faces }: { faces: Face[] }) {
  return (
    <>
      {faces.map((face) => (
        <Ticket key={face.code} face={face} />
      ))}
    </>
  );
}

function Ticket({ face }: { face: Face }) {
  const { tickets, seats, sale, search, passengers, reservation } = words();
  const { from, to, passenger } = face;
  return (
    <article class={face.signed ? "ticket signed" : "ticket"}>
      <div class="stack">
        <div class="spread">
          <strong>
            <bdi>{face.saleName}</bdi>
          </strong>
          <span>{money(face.amount, face.currency)}</span>
        </div>
        {from && to && <Trip from={from} to={to} />}
        <Facts
          look="tiles"
          facts={[
            [search.date, from?.departs_at && stopDay(from.departs_at)],
            from
              ? [sale.class, className(face.class.id, face.class.name)]
              : [sale.option, face.class.name ?? face.class.id],
            [seats.carriage, face.carriage],
            [seats.seat, face.seat],
            [tickets.passenger, passenger?.name],
            [passengers.document, passenger?.document],
            [from ? sale.fare : sale.price, [face.offer, face.type].filter(Boolean).join(" · ")],
            [reservation.reference, face.reference],
          ]}
        />
        <Moves moves={face.moves} />
        {face.usedAt && <p class="notice warn">{tickets.used(moment(face.usedAt))}</p>}
      </div>
      <div class="stub">
        <QrCode text={face.signed ?? face.code} label={wordsFor(face).code} />
        <code>{face.code}</code>
      </div>
    </article>
  );
}

export function Moves({ moves }: { moves: Move[] }) {
  const { seats } = words();
  return (
    <>
      {moves.map(({ stop, carriage, seat }) => (
        <p key={stop} class="notice warn">
          {seats.move(stop, seats.place(carriage, seat))}
        </p>
      ))}
    </>
  );
}

export function PrintButton() {
  return (
    <button type="button" class="button" onClick={() => print()}>
      {words().tickets.print}
    </button>
  );
}
