// The inspector's page. With a list on the device it works with no signal, and so with nobody signed in.

import { useLoad } from "../../shared/load";
import { readSale } from "../../shared/sale";
import { person } from "../../shared/session";
import { SignedIn } from "../../shared/ui/account";
import { Await } from "../../shared/ui/notice";
import { Checkpoint } from "./checkpoint";
import { device, type TicketList } from "./device";
import { gateSale } from "./download";
import { SaleChoice } from "./sale-choice";
import { useUploads } from "./uploads";
import { WaitingScans } from "./waiting-scans";

export function Gate({ sale }: { sale?: string }) {
  useUploads();
  return (
    <div class="stack gate">
      {sale ? <AtSale id={sale} /> : <SaleChoice />}
      <WaitingScans />
    </div>
  );
}

function AtSale({ id }: { id: string }) {
  const load = useLoad(id, async () => {
    // A browser that refuses storage can still check tickets with a signal.
    const list: TicketList | undefined = await device.list(id).catch(() => undefined);
    return { list, sale: list?.sale ?? gateSale(await readSale(id)) };
  });
  if (!load.data && load.problem?.passing) {
    return <p class="notice warn">The server cannot be reached, and this device has no list for this sale.</p>;
  }
  return (
    <Await load={load}>
      {({ sale, list }) => {
        const page = <Checkpoint sale={sale} list={list} onList={(kept) => load.replace({ sale, list: kept })} />;
        // Left unwrapped either way, so that the camera and a half-typed code outlast the arrival of the list.
        return list || person.value ? page : <SignedIn title={sale.name}>{page}</SignedIn>;
      }}
    </Await>
  );
}
