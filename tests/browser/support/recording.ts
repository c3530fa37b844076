// The file of recorded stories, which the benchmark replays and prices.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, type Request, test } from "@playwright/test";

export interface Step {
  /** Milliseconds since the story began. */
  at: number;
  /** What differs from one visitor to the next is named in braces. `{from:2}` is a station's first two letters. */
  request: string;
  body?: unknown;
  /** Whether it has an idempotency key. */
  keyed?: true;
  status: number;
}

export interface Story {
  /** How many of the page's own files were fetched. */
  files: number;
  steps: Step[];
}

export function stepOf(sent: Request, stations: Record<string, string>): Omit<Step, "at" | "status"> {
  const url = new URL(sent.url());
  const path = url.pathname
    .replace(/\/sales\/[^/]+/, "/sales/{sale}")
    .replace(/\/sell\/[^/]+/, "/sell/{pass}")
    .replace(/\/reservations\/[^/]+/, "/reservations/{reservation}");
  const query = [...url.searchParams].map(([name, value]) => `${name}=${placeholder(name, value, stations)}`);
  return {
    request: `${sent.method()} ${path}${query.length > 0 ? "?" : ""}${query.join("&")}`,
    body: sent.postDataJSON() ?? undefined,
    keyed: "idempotency-key" in sent.headers() || undefined,
  };
}

function placeholder(name: string, value: string, stations: Record<string, string>): string {
  if (["from", "to", "date"].includes(name)) return `{${name}}`;
  const end = Object.keys(stations).find((end) => stations[end]?.startsWith(value));
  return name === "q" && value && end ? `{${end}:${value.length}}` : value;
}

/** Fails unless the file has the same requests, whatever their times. Under `BERTH_BLESS` it writes them there. */
export function holdToRecording(name: string, story: Story): void {
  const file = join(test.info().project.testDir, "../bench/stories", `${name}.json`);
  if (process.env.BERTH_BLESS) {
    const steps = story.steps.map((step) => `    ${JSON.stringify(step)}`).join(",\n");
    writeFileSync(file, `{\n  "files": ${story.files},\n  "steps": [\n${steps}\n  ]\n}\n`);
  }

  const recorded: Story = JSON.parse(readFileSync(file, "utf8"));
  const requests = ({ steps }: Story) => steps.map(({ at, ...step }) => JSON.stringify(step)).sort();
  const advice = "if this is meant, record it with BERTH_BLESS=1 and run the benchmark's `stories` again";
  expect(requests(story), advice).toEqual(requests(recorded));
  expect(story.files, advice).toBeLessThanOrEqual(recorded.files);
}
