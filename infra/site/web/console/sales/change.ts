import { path } from "../../shared/api/http";
import { asProblem, Problem } from "../../shared/api/problem";
import type { Sale } from "../../shared/api/types";
import { write } from "../api";
import { lastSaved } from "./warnings";

/** The empty patch reads a sale past every cache. */
export function readFresh(id: string): Promise<Sale> {
  return write("PATCH", path`/sales/${id}`, {});
}

/** Applies `patch` unless the sale has changed since `seen`. So a repeat counts once, and undoes nobody's work. */
export async function changeSale(seen: Pick<Sale, "id" | "revision">, patch: object): Promise<Sale> {
  try {
    const sale = await write<Sale>("PATCH", path`/sales/${seen.id}`, { ...patch, revision: seen.revision });
    lastSaved.value = sale;
    return sale;
  } catch (error) {
    if (asProblem(error).code !== "changed") throw error;
    throw new Problem("changed", 409, "The sale has just been changed by someone else. Go back, and start from that.");
  }
}
