// Keeping seats or units off sale, and putting them back.

import { useState } from "preact/hooks";
import { useAction } from "../../shared/action";
import { path, withQuery } from "../../shared/api/http";
import type { Sale, Seat } from "../../shared/api/types";
import { useLoad } from "../../shared/load";
import { moment } from "../../shared/times";
import { Between } from "../../shared/ui/labels";
import { count } from "../../shared/words";
import { write } from "../api";
import { counted } from "../text";
import type { Block, SaleProps } from "../types";
import { Input, Menu, typed } from "../ui/form";
import { LegsFields } from "../ui/legs";
import { Live } from "../ui/live";
import { SeatPicker } from "../ui/seat-picker";
import { Table } from "../ui/table";
import { type Closing, Opener, Task } from "../ui/task";
import { Trouble } from "../ui/trouble";
import { blockedItems, MOST_BLOCKS, readBlocks } from "./block-list";

const REFRESH_MS = 5_000;
const MOST_IN_A_BLOCK = 20;

export function Blocks({ sale }: SaleProps) {
  const blocks = useLoad(sale.id, () => readBlocks(sale.id), { every: () => REFRESH_MS });
  return (
    <section class="card stack">
      <div class="spread">
        <div>
          <h2>Blocks</h2>
          <p class="hint">
            What is blocked stays off sale until it is lifted or sold at the counter, or its time ends.
          </p>
        </div>
        <Opener label={sale.kind === "train" ? "Block seats" : "Block units"}>
          {(close) => <NewBlock sale={sale} onMade={blocks.reload} onClose={close} />}
        </Opener>
      </div>
      <Live load={blocks} everyMs={REFRESH_MS}>
        {({ items }) => (
          <Table<Block>
            label="Blocks"
            rows={items}
            none="Nothing is blocked."
            columns={{
              Blocked: blockedItems,
              ...(sale.kind === "train" && { Legs: ({ from, to }) => <Between from={from} to={to} /> }),
              Note: ({ note }) => <bdi>{note}</bdi>,
              Until: ({ until }) => (until ? moment(until) : "Lifted"),
              Action: (block) => <BlockActions sale={sale.id} block={block} onLifted={blocks.reload} />,
            }}
          />
        )}
      </Live>
      {blocks.data?.next && (
        <p class="hint">
          These are the first {count(MOST_BLOCKS)}. <code>berth sale block {sale.id} --list</code> has them all.
        </p>
      )}
    </section>
  );
}

function BlockActions({ sale, block, onLifted }: { sale: string; block: Block; onLifted(): void }) {
  const action = useAction();
  const lift = () => write("DELETE", path`/sales/${sale}/blocks/${block.id}`).then(onLifted);
  return (
    <div class="actions">
      <a class="button small" href={withQuery(path`#/sales/${sale}/counter`, { block: block.id })}>
        Sell
      </a>
      <button
        type="button"
        class="button small"
        aria-label={`Lift ${blockedItems(block)}`}
        aria-busy={action.working}
        // The second click of a double click could find the next block's button in this one's place.
        onClick={({ detail }) => detail > 1 || action.run(lift)}
      >
        Lift
      </button>
      <Trouble problem={action.problem} />
    </div>
  );
}

function NewBlock({ sale, onMade, onClose }: Closing & { sale: Sale; onMade(): void }) {
  const isTrain = sale.kind === "train";
  const [classId, setClassId] = useState(sale.classes[0]?.id ?? "");
  const [legs, setLegs] = useState({ from: 0, to: isTrain ? sale.stops.length - 1 : 1 });
  const [seats, setSeats] = useState<Seat[]>([]);

  const block = async (fields: FormData, key: string) => {
    const until = typed(fields, "until");
    const body = {
      class: classId,
      ...(isTrain ? { ...legs, seats } : { quantity: Number(typed(fields, "quantity")) }),
      note: typed(fields, "note"),
      until: until && new Date(until).toISOString(),
    };
    await write("POST", path`/sales/${sale.id}/blocks`, body, key);
    onMade();
  };

  return (
    <Task
      title={isTrain ? "Block seats" : "Block units"}
      confirm={isTrain ? `Block ${counted(seats.length, "seat")}` : "Block them"}
      disabled={isTrain && seats.length === 0}
      onConfirm={block}
      onClose={onClose}
    >
      <div class="pair">
        <Menu
          label="Class"
          name="class"
          value={classId}
          options={sale.classes.map(({ id, name }) => [id, name ?? id])}
          onChange={(id) => {
            setClassId(id);
            setSeats([]);
          }}
        />
        {isTrain ? (
          <LegsFields stops={sale.stops} legs={legs} onChange={setLegs} />
        ) : (
          <Input label="Units" name="quantity" type="number" required min={1} max={MOST_IN_A_BLOCK} defaultValue="1" />
        )}
      </div>
      {isTrain && (
        <SeatPicker
          train={sale}
          classId={classId}
          legs={legs}
          most={MOST_IN_A_BLOCK}
          picked={seats}
          onChange={setSeats}
        />
      )}
      <div class="pair">
        <Input label="Note" name="note" maxLength={500} hint="Erasure does not reach it, so keep names out." />
        <Input label="Until" name="until" type="datetime-local" hint="Optional, in this device's time zone." />
      </div>
    </Task>
  );
}
