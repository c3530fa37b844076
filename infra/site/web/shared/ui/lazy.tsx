import type { ComponentChildren, FunctionComponent } from "preact";
import { fetchCode } from "../code";
import { useLoad } from "../load";
import { Await } from "./notice";

/** A component whose code is fetched when it is first shown, or earlier by `preload`. */
export function lazy<P extends object>(importing: () => Promise<FunctionComponent<P>>) {
  let Loaded: FunctionComponent<P> | undefined;
  const fetchComponent = async () => {
    Loaded = await importing();
  };

  function Lazy(props: P): ComponentChildren {
    const load = useLoad("code", async () => Loaded ?? fetchCode(fetchComponent));
    return Loaded ? <Loaded {...props} /> : <Await load={load}>{() => null}</Await>;
  }
  // A failure is met again, and told, when the component is shown.
  return Object.assign(Lazy, { preload: () => fetchComponent().catch(() => undefined) });
}
