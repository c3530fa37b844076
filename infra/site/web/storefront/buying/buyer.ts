// The purchase logic of web/client, as the signed-in person.

import { signal } from "@preact/signals";
import { Buyer } from "../../client/buyer";
import { type Link, Memory } from "../../client/link";
import { clock } from "../../shared/clock";
import { fetchCode } from "../../shared/code";
import { authorized, person } from "../../shared/session";

const changes = signal(0);
let current: { owner: string; buyer: Buyer } | undefined;

export function importSolver() {
  return import("../../client/altcha");
}

/** A component that calls this is rendered again whenever the buyer's doors or places in line change. */
export function buyer(): Buyer {
  changes.value;
  const owner = person.value?.id ?? "";
  if (current?.owner !== owner) current = { owner, buyer: new Buyer(linkFor(owner)) };
  return current.buyer;
}

function linkFor(owner: string): Link {
  return {
    send: authorized,
    clock,
    memory: new Memory(owner),
    solve: async (challenge) => (await fetchCode(importSolver)).solve(challenge),
    changed() {
      changes.value = changes.peek() + 1;
    },
  };
}
