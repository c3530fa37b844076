import { useSecondsUntil } from "../shared/clock";
import { countdown } from "../shared/times";

/** A timer is not a live region, so a screen reader says it when asked and not every second. */
export function Countdown({ label, until }: { label: string; until: string | number }) {
  return (
    <p class="countdown" role="timer">
      <span>{label}</span> <strong>{countdown(useSecondsUntil(until))}</strong>
    </p>
  );
}
