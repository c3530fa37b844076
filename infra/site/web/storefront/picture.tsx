import { useState } from "preact/hooks";
import type { Sale } from "../shared/api/types";

/** A sale's picture, unless the policy forbids it or it does not load. The name beside it says what it shows. */
export function Picture({ sale: { image_url: url } }: { sale: Sale }) {
  const [broken, setBroken] = useState<string>();
  const allowed = url && (/^https:/i.test(url) || url.startsWith(`${location.origin}/`));
  if (!allowed || broken === url) return null;
  return <img class="picture" src={url} alt="" loading="lazy" onError={() => setBroken(url)} />;
}
