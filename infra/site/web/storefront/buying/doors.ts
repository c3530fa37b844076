// Takes a signed-in buyer through the door of each sale in the order.
// It goes on in a hidden tab: otherwise everyone who looked away would call at once as they came back for the opening.

import { useEffect } from "preact/hooks";
import { termsOf } from "../../client/door";
import type { Problem } from "../../shared/api/problem";
import type { Sale } from "../../shared/api/types";
import { useNow } from "../../shared/clock";
import { outages } from "../../shared/outage";
import { expectRush, person } from "../../shared/session";
import { buyer, importSolver } from "./buyer";

export interface Doors {
  /** The last of the buyer's turns, while it is known and still to come. */
  turn?: number;
  entered: boolean;
  solving: boolean;
  /** Why the page has stopped calling, if it has. */
  problem?: Problem;
  tryAgain(): void;
}

export function useDoors(sales: Sale[], state: string): Doors {
  const me = buyer();
  const attending = person.value !== undefined && ["upcoming", "open", "paused"].includes(state);
  const doors = attending ? sales.map(({ id }) => me.door(id)) : [];

  useEffect(() => {
    if (attending) for (const sale of sales) me.door(sale.id).look(sale);
  }, [attending, me, sales]);

  const terms = sales.map(termsOf);
  const opensAt = Math.max(...terms.map(({ opensAt }) => opensAt));
  const lastTurnAt = Math.max(...terms.map(({ opensAt, spreadMs }) => opensAt + spreadMs));
  useEffect(() => (attending ? expectRush(opensAt, lastTurnAt) : undefined), [attending, opensAt, lastTurnAt]);

  const challenged = attending && terms.some(({ challenged }) => challenged);
  useEffect(() => {
    // Now, while the network is calm. A failure is met again when the challenge is due.
    if (challenged) importSolver().catch(() => undefined);
  }, [challenged]);

  const now = useNow(doors.flatMap(({ dueAt, turn }) => [dueAt, turn]));
  useEffect(() => {
    for (const door of doors) door.proceed();
  });

  const connected = outages.value.size === 0;
  // biome-ignore lint/correctness/useExhaustiveDependencies: only as the connection returns
  useEffect(() => {
    if (connected) for (const door of doors) if (door.unreachable) door.tryAgain();
  }, [connected]);

  const turn = Math.max(...doors.map(({ turn }) => turn ?? 0));
  return {
    turn: turn > now ? turn : undefined,
    entered: attending && doors.every(({ entered }, index) => entered || sales[index]?.spread_seconds === 0),
    solving: doors.some(({ solving }) => solving),
    problem: doors.find(({ problem, unreachable }) => problem && (connected || !unreachable))?.problem,
    tryAgain() {
      for (const door of doors) door.tryAgain();
    },
  };
}
