import { person } from "../../shared/session";
import { SignedIn } from "../../shared/ui/account";
import { KeptTickets } from "../offline/kept-tickets";
import { ownWords } from "../wares";
import { MyTickets } from "./my-tickets";
import { ReservationPage } from "./reservation-page";

/** A new tab has no session, and with no signal can get none, so it shows what this device has kept. */
export function Reservations({ id }: { id?: string }) {
  return (
    <>
      <SignedIn title={ownWords().mine}>{id ? <ReservationPage key={id} id={id} /> : <MyTickets />}</SignedIn>
      {!person.value && <KeptTickets id={id} />}
    </>
  );
}
