import { path } from "../../shared/api/http";
import type { Page } from "../../shared/api/types";
import { adminList } from "../api";
import { counted, seatName } from "../text";
import type { Block } from "../types";

export const MOST_BLOCKS = 1_000;

export function readBlocks(sale: string): Promise<Page<Block>> {
  return adminList(path`/sales/${sale}/blocks`, MOST_BLOCKS);
}

export function blockedItems({ items, ...block }: Block): string {
  return items[0]?.seat ? items.map(seatName).join(", ") : `${counted(items.length, "unit")} of ${block.class}`;
}
