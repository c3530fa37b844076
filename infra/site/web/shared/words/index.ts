// The language of the page. A component that calls `words()` is rendered again when it changes.

import { signal } from "@preact/signals";
import { en, type Words } from "./en";

export interface Language {
  /** BCP 47. */
  tag: string;
  /** In the language itself. */
  name: string;
  words: Words;
}

export const english: Language = { tag: "en", name: "English", words: en };
export const language = signal(english);

export function words(): Words {
  return language.value.words;
}

/** The reader's own variety of the page's language, such as en-GB, if their browser names one. */
export function locale(): string {
  const { tag } = language.value;
  return navigator.languages.find((own) => own.startsWith(`${tag}-`) && /^[a-z]+-[A-Z]{2}$/.test(own)) ?? tag;
}

/** The word for a member of one of the API's open sets, or the member itself if it is new to us. */
export function wordFor(table: Record<string, string>, member: string): string {
  return (Object.hasOwn(table, member) && table[member]) || member;
}

export function count(value: number): string {
  return value.toLocaleString(locale());
}

/** The words that differ between a journey, which has a stop to start from, and goods. */
export function wordsFor(bought: { from?: object | null }): Words["goods"] {
  return bought.from ? words().journeys : words().goods;
}
