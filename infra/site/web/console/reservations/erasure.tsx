// Erasing a buyer, after seeing what that would touch.

import { submitting } from "../../shared/action";
import { withQuery } from "../../shared/api/http";
import { useLoad } from "../../shared/load";
import { go, route } from "../../shared/route";
import { Field } from "../../shared/ui/fields";
import { Await } from "../../shared/ui/notice";
import { Title } from "../../shared/ui/title";
import { adminList, write } from "../api";
import { counted } from "../text";
import type { FullReservation, Job } from "../types";
import { typed } from "../ui/form";
import { follow, JobProgress } from "../ui/job";
import { Opener, Task } from "../ui/task";
import { ReservationTable } from "./reservation-table";

const MOST_SHOWN = 200;
const JOB = "erasure";

export function Erasure() {
  const buyer = route.value.query.get("buyer") ?? "";
  const look = (fields: FormData) => go(withQuery("#/erasure", { buyer: typed(fields, "buyer") }));
  return (
    <div class="stack">
      <Title>Erasure</Title>
      <JobProgress subject={JOB} />
      <div class="card stack">
        <p>
          This removes a buyer's id, names, documents, contact and metadata, and keeps seats and amounts. To learn the
          id, search for a reference or an email address.
        </p>
        <form key={buyer} class="inline-form" onSubmit={submitting(look)}>
          <Field label="Buyer's id" name="buyer" required defaultValue={buyer} spellcheck={false} />
          <button type="submit" class="button">
            Look up
          </button>
        </form>
      </div>
      {buyer && <Buyer buyer={buyer} />}
    </div>
  );
}

function Buyer({ buyer }: { buyer: string }) {
  const load = useLoad(buyer, () => adminList<FullReservation>("/reservations", MOST_SHOWN, { q: buyer }));
  const erase = async (_: FormData, key: string) => {
    follow(JOB, await write<Job>("POST", "/erasures", { buyer }, key));
    go("#/erasure");
  };
  return (
    <Await load={load}>
      {({ items, next }) => {
        // The search also matches references and email addresses, which an erasure does not.
        const own = items.filter((reservation) => reservation.buyer === buyer);
        return (
          <section class="card stack">
            <div class="spread">
              <h2>
                Reservations of <bdi>{buyer}</bdi>
              </h2>
              <Opener label="Erase">
                {(close) => (
                  <Task title="Erase this buyer" confirm="Erase for good" grave onConfirm={erase} onClose={close}>
                    <p>
                      This erases <strong>{buyer}</strong> from {next && "more than "}
                      {counted(own.length, "reservation")} and from every waiting list. It cannot be undone.
                    </p>
                    <p>
                      A hold, a refund that is owed or a journey ahead keeps its reservation as it is. Goods lose their
                      address at once, so ship them first.
                    </p>
                  </Task>
                )}
              </Opener>
            </div>
            <ReservationTable rows={own} none="No reservation has this buyer." />
          </section>
        );
      }}
    </Await>
  );
}
