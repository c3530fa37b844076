// Swapping a carriage: withdraw it, add another, and move its passengers.

import { useState } from "preact/hooks";
import { path } from "../../shared/api/http";
import { asProblem } from "../../shared/api/problem";
import type { Carriage, Train } from "../../shared/api/types";
import { State } from "../../shared/ui/labels";
import { count } from "../../shared/words";
import { write } from "../api";
import { changeSale } from "../sales/change";
import type { Job, TrainProps } from "../types";
import { Input, Menu, mistake, typed } from "../ui/form";
import { follow } from "../ui/job";
import { Table } from "../ui/table";
import { type Closing, Opener, Task } from "../ui/task";
import { cause } from "../ui/trouble";

interface Row {
  /** Two classes may share a carriage's name, so it holds both. */
  id: string;
  classId: string;
  carriage: Carriage;
}

function rowsOf({ classes }: Train): Row[] {
  return classes.flatMap(({ id, carriages }) =>
    carriages.map((carriage) => ({ id: `${id} ${carriage.name}`, classId: id, carriage })),
  );
}

function withCarriages(train: Train, classId: string, change: (carriages: Carriage[]) => Carriage[]): object {
  return {
    classes: train.classes.map((own) => (own.id === classId ? { ...own, carriages: change(own.carriages) } : own)),
  };
}

export function Carriages(props: TrainProps) {
  const { train } = props;
  const rows = rowsOf(train);
  return (
    <section class="card stack">
      <div class="spread">
        <h2>Carriages</h2>
        <div class="actions">
          <Opener label="Add a carriage">{(close) => <Add {...props} onClose={close} />}</Opener>
          {rows.some(({ carriage }) => carriage.withdrawn) && (
            <Opener label="Move passengers">{(close) => <Move sale={train.id} onClose={close} />}</Opener>
          )}
        </div>
      </div>
      <p class="hint">
        To swap one: withdraw it, add another, then move the passengers. In a rush, or with a waiting list, pause the
        sale first, or others will get the new seats.
      </p>
      <Table
        label="Carriages"
        rows={rows}
        columns={{
          Carriage: ({ carriage }) => (
            <>
              <bdi>{carriage.name}</bdi> {carriage.withdrawn && <State state="Withdrawn" />}
            </>
          ),
          Class: ({ classId }) => classId,
          Seats: ({ carriage }) => count(carriage.seats),
          Action: (row) => (
            <Opener label={row.carriage.withdrawn ? "Restore" : "Withdraw"} about={`carriage ${row.carriage.name}`}>
              {(close) => <Withdraw {...props} row={row} onClose={close} />}
            </Opener>
          ),
        }}
      />
    </section>
  );
}

function Withdraw({ onChange, onClose, ...props }: TrainProps & Closing & { row: Row }) {
  // As they were when the dialog opened, so that a repeat does not undo the first try.
  const [{ train, row }] = useState(props);
  const withdrawn = !row.carriage.withdrawn;
  const patch = withCarriages(train, row.classId, (carriages) =>
    carriages.map((own) => (own.name === row.carriage.name ? { ...own, withdrawn } : own)),
  );
  const verb = withdrawn ? "Withdraw" : "Restore";
  return (
    <Task
      title={`${verb} carriage ${row.carriage.name}`}
      confirm={`${verb} it`}
      onConfirm={() => changeSale(train, patch).then(onChange)}
      onClose={onClose}
    >
      <p>
        {withdrawn
          ? "Its free seats go off sale. Its passengers keep their seats until you move them."
          : "Its free seats go on sale again."}
      </p>
    </Task>
  );
}

function Add({ onChange, onClose, ...props }: TrainProps & Closing) {
  const [train] = useState(props.train);
  const [rows] = useState(() => rowsOf(train));
  const [like, setLike] = useState(rows.find(({ carriage }) => carriage.withdrawn) ?? rows[0]);

  const add = async (fields: FormData) => {
    if (!like) return;
    const added = { ...like.carriage, name: typed(fields, "name") ?? "", withdrawn: false };
    try {
      onChange(
        await changeSale(
          train,
          withCarriages(train, like.classId, (carriages) => [...carriages, added]),
        ),
      );
    } catch (error) {
      const problem = asProblem(error);
      throw problem.more.field?.endsWith(".name") ? mistake("name", cause(problem)) : error;
    }
  };
  return (
    <Task title="Add a carriage" confirm="Add it" onConfirm={add} onClose={onClose}>
      <div class="pair">
        <Input label="Name" name="name" required maxLength={32} autocomplete="off" />
        <Menu<Row | undefined>
          label="With the class and seats of"
          name="like"
          value={like}
          options={rows.map((row) => [row, `${row.carriage.name}: ${row.classId}, ${row.carriage.seats} seats`])}
          onChange={setLike}
        />
      </div>
      <p>It is on sale at once, and can be withdrawn later but not removed.</p>
    </Task>
  );
}

function Move({ sale, onClose }: Closing & { sale: string }) {
  const move = async (_: FormData, key: string) =>
    follow(`sale ${sale}`, await write<Job>("POST", path`/sales/${sale}/reseat`, undefined, key));
  return (
    <Task title="Move passengers" confirm="Move them" onConfirm={move} onClose={onClose}>
      <p>
        Everyone in a withdrawn carriage gets a free seat of the same class, with the same price and ticket. Groups stay
        together where they can. Whoever does not fit stays, and is listed.
      </p>
    </Task>
  );
}
