// Sending a counter sale so that it counts once.

import { path } from "../../shared/api/http";
import { asProblem } from "../../shared/api/problem";
import { go } from "../../shared/route";
import { Stored } from "../../shared/storage";
import { write } from "../api";
import type { FullReservation } from "../types";

/** A request whose outcome is not known yet. It outlasts a reload, and is settled before anything else is sold. */
interface Attempt {
  key: string;
  body: object;
}

export const attempts = new Stored<Attempt>("counter");

export async function send(sale: string, attempt: Attempt): Promise<void> {
  attempts.set(sale, attempt);
  try {
    const { id } = await write<FullReservation>("POST", path`/sales/${sale}/sell`, attempt.body, attempt.key);
    attempts.set(sale, undefined);
    go(path`#/reservations/${id}`);
  } catch (error) {
    // A session that has ended says nothing of an earlier try.
    const problem = asProblem(error);
    if (!problem.passing && problem.status !== 401) attempts.set(sale, undefined);
    throw error;
  }
}
