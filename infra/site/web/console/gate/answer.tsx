// The verdict, to be read at arm's length: a colour, a sign and a word that each say the same.

import { moment } from "../../shared/times";
import { inWords, timeOfDay } from "../text";
import type { GateSale } from "./device";
import { claimedLines, validLines } from "./particulars";
import type { Claims, Verdict } from "./verdict";

export interface Checked extends Verdict {
  at: number;
  /** Of a signed ticket that was found to be real. */
  claims?: Claims;
}

const SIGNS = { yes: "M4 13l5 5L20 6", no: "M5 5l14 14M19 5L5 19", unsure: "M12 4v10M12 19.5v.5" };

interface Wording {
  look: keyof typeof SIGNS;
  word: string;
  why?: string;
}

const WORDINGS = new Map<string, Wording>([
  ["admitted", { look: "yes", word: "Admit" }],
  ["already_used", { look: "no", word: "Already used" }],
  ["revoked", { look: "no", word: "Revoked", why: "It was refunded, exchanged or replaced." }],
  ["wrong_sale", { look: "no", word: "Not for here", why: "It is for another train or sale." }],
  ["unknown", { look: "no", word: "Not a ticket", why: "If you typed it, check the code." }],
  [
    "not_listed",
    { look: "unsure", word: "Not on the list", why: "It is not for here, or was sold after the download." },
  ],
  ["unchecked", { look: "unsure", word: "No answer", why: "The server cannot be reached. Check it again." }],
]);

export function wordingOf(result: string): Wording {
  return WORDINGS.get(result) ?? { look: "no", word: inWords(result) };
}

export function Answer({ sale, checked, isChecking }: { sale: GateSale; checked?: Checked; isChecking: boolean }) {
  if (isChecking || !checked) {
    return (
      <div class="answer" role="status" aria-label="Answer">
        <p class="word">{isChecking ? "Checking…" : "Ready"}</p>
      </div>
    );
  }

  const { result, usedAt, validFor, claims, isOffline, at } = checked;
  const { look, word, why } = wordingOf(result);
  const lines = [
    why,
    result === "already_used" && usedAt && `First on ${moment(usedAt)}`,
    ...(validFor ? validLines(sale, validFor) : claimedLines(sale, claims)),
  ];
  return (
    <div class={`answer ${look}`} role="status" aria-label="Answer">
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d={SIGNS[look]} />
      </svg>
      <p class="word">{word}</p>
      {Array.from(lines.filter(Boolean).entries(), ([index, line]) => (
        <p key={index}>{line}</p>
      ))}
      <p class="small">
        Checked at {timeOfDay(at)}
        {isOffline && ", by the list on this device"}
      </p>
    </div>
  );
}
