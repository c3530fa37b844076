import { useLoad } from "../load";

/** The clear margin that the standard asks for, in modules. */
const QUIET_ZONE = 4;

/** If the encoder cannot be fetched, the ticket's code is still there to read as text. */
export function QrCode({ text, label }: { text: string; label: string }) {
  const { data } = useLoad(text, async () => (await import("uqr")).encode(text, { ecc: "M", border: QUIET_ZONE }));
  if (!data) return <div class="qr" />;
  const modules = data.data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg class="qr" role="img" aria-label={label} viewBox={`0 0 ${data.size} ${data.size}`}>
      <path d={modules.join("")} shape-rendering="crispEdges" />
    </svg>
  );
}
