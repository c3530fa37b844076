// Sending the scans that were made with no signal, as soon as there is one.

import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { request } from "../../shared/api/http";
import { asProblem } from "../../shared/api/problem";
import { person } from "../../shared/session";
import { checkIn, isReachable } from "./check";
import { device, type Scan } from "./device";

const TRY_EVERY_MS = 5_000;

/** Those that wait, and those that the server objected to. */
export const scans = signal<Scan[]>([]);

export async function readScans(): Promise<void> {
  scans.value = await device.scans();
}

/** What the server makes of a scan. Throws if it should be sent again. */
async function send({ sale, code, at, key }: Scan): Promise<string> {
  try {
    return (await checkIn(sale, { ticket: code, at }, key)).result;
  } catch (error) {
    const problem = asProblem(error);
    if (problem.passing || problem.status === 401 || problem.status === 403) throw error;
    return problem.detail || problem.code;
  }
}

async function upload(): Promise<void> {
  await readScans();
  if (!person.value) return;
  if (!isReachable.value) await request("/v1/health");
  isReachable.value = true;

  for (const scan of scans.value.filter(({ objection }) => !objection)) {
    const result = await send(scan);
    const wasWrong = scan.result === "admitted" && result !== "admitted";
    await (wasWrong ? device.keepScan({ ...scan, objection: result }) : device.forgetScan(scan));
    await readScans();
  }
}

let isUploading = false;

async function uploadOnce(): Promise<void> {
  if (isUploading) return;
  isUploading = true;
  // Whatever was not sent is still on the device, and on show as waiting.
  await upload().catch(() => undefined);
  isUploading = false;
}

export function useUploads(): void {
  useEffect(() => {
    uploadOnce();
    const timer = setInterval(uploadOnce, TRY_EVERY_MS);
    addEventListener("online", uploadOnce);
    return () => {
      clearInterval(timer);
      removeEventListener("online", uploadOnce);
    };
  }, []);
}
