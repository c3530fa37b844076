// The progress of work that goes on after its request. The tab remembers the last job about each subject.

import { path } from "../../shared/api/http";
import { useLoad } from "../../shared/load";
import { Stored } from "../../shared/storage";
import { wordFor } from "../../shared/words";
import { admin } from "../api";
import { counted, inWords } from "../text";
import type { Job } from "../types";
import { Live } from "./live";
import { ReservationLink, Table } from "./table";

const REFRESH_MS = 1_000;

const KINDS = {
  cancel_sale: "Cancelling the sale",
  delete_sale: "Deleting the sale",
  reseat: "Moving passengers",
  erase: "Erasing the buyer",
};

const FAILURES = {
  sold_out: "No free seats fit. Add seats and move them again, or refund it.",
  in_use: "It is a hold, is owed a refund or has a journey ahead.",
};

const started = new Stored<string>("job");

export function follow(subject: string, job: Job): void {
  started.set(subject, job.id);
}

export function JobProgress({ subject }: { subject: string }) {
  const id = started.get(subject);
  return id ? <Followed id={id} onDismiss={() => started.set(subject, undefined)} /> : null;
}

function Followed({ id, onDismiss }: { id: string; onDismiss(): void }) {
  const every = ({ state }: Job) => (state === "done" ? undefined : REFRESH_MS);
  const load = useLoad(id, () => admin<Job>(path`/jobs/${id}`), { every });
  return (
    <section class="card stack" aria-label="Job">
      {load.data?.state === "done" ? (
        <Progress job={load.data} onDismiss={onDismiss} />
      ) : (
        <Live load={load} everyMs={REFRESH_MS}>
          {(job) => <Progress job={job} />}
        </Live>
      )}
    </section>
  );
}

function Progress({ job, onDismiss }: { job: Job; onDismiss?(): void }) {
  const isDone = job.state === "done";
  const left = job.failed.length + job.more_failed;
  return (
    <>
      <div class="spread">
        <h2>{wordFor(KINDS, job.kind)}</h2>
        {onDismiss && (
          <button type="button" class="button small" onClick={onDismiss}>
            Dismiss
          </button>
        )}
      </div>
      {!isDone && <progress aria-label="Working" />}
      <p role="status">
        {isDone ? "Finished" : "Running"}: {counted(job.done, "reservation")} done
        {left > 0 && `, and ${counted(left, "reservation")} left unchanged`}.
        {!isDone && " It goes on if you close this page."}
      </p>
      <Table
        label="Left unchanged"
        rows={job.failed}
        columns={{
          Reservation: ({ reservation }) => <ReservationLink id={reservation} />,
          Why: ({ code }) => (code in FAILURES ? wordFor(FAILURES, code) : inWords(code)),
        }}
      />
    </>
  );
}
