import { english, type Language, language } from "../shared/words";

/** Each but English is fetched only for those who read it. */
const LANGUAGES: (Omit<Language, "words"> & { load(): Promise<Language["words"]> })[] = [
  { ...english, load: async () => english.words },
  { tag: "zh-Hans", name: "中文", load: async () => (await import("../shared/words/zh")).zh },
];
const KEY = "berth:language";

/** If its words cannot be fetched, the page stays in the language that it has. */
async function show(chosen: (typeof LANGUAGES)[number] | undefined): Promise<void> {
  const words = await chosen?.load().catch(() => undefined);
  if (!chosen || !words) return;
  language.value = { tag: chosen.tag, name: chosen.name, words };
  document.documentElement.lang = chosen.tag;
}

/** The reader's earlier choice, else the first of their browser's languages that the site has. */
export function restoreLanguage(): Promise<void> {
  const wishes = [...navigator.languages];
  try {
    wishes.unshift(localStorage.getItem(KEY) ?? "");
  } catch {}
  const primary = (tag: string) => tag.split("-")[0];
  return show(wishes.flatMap((wish) => LANGUAGES.filter(({ tag }) => primary(tag) === primary(wish)))[0]);
}

/** One button that offers the next language, so that it keeps the keyboard's focus when pressed. */
export function LanguageSwitch() {
  const next = LANGUAGES[(LANGUAGES.findIndex(({ tag }) => tag === language.value.tag) + 1) % LANGUAGES.length];
  const choose = () => {
    show(next);
    try {
      localStorage.setItem(KEY, next?.tag ?? "");
    } catch {}
  };
  return (
    <button type="button" class="button small plain" lang={next?.tag} onClick={choose}>
      {next?.name}
    </button>
  );
}
