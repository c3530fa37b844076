// A win replaces the page under a finger that may still be tapping Buy, and puts Pay and Cancel where Buy was.

/** Longer than the gap within a double tap. */
const QUIET_MS = 600;
const LONGEST_MS = 3_000;

/** The page takes no taps until they have stopped for a moment. The keyboard is not held up. */
export function shieldFromTaps(): void {
  const page = document.documentElement;
  const began = Date.now();
  const lower = () => {
    page.classList.remove("shielded");
    removeEventListener("pointerdown", prolong);
  };
  let timer = setTimeout(lower, QUIET_MS);
  const prolong = () => {
    if (Date.now() - began > LONGEST_MS) return;
    clearTimeout(timer);
    timer = setTimeout(lower, QUIET_MS);
  };
  page.classList.add("shielded");
  addEventListener("pointerdown", prolong);
}
