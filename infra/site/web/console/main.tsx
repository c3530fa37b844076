// The staff's console: what surrounds its pages, and who gets in. It is in English only.

import "./styles/index.css";
import { useLoad } from "../shared/load";
import { watchOutages } from "../shared/outage";
import { route } from "../shared/route";
import { isDev, onSignOut, person } from "../shared/session";
import { start } from "../shared/start";
import { SignedIn } from "../shared/ui/account";
import { Frame } from "../shared/ui/frame";
import { Await } from "../shared/ui/notice";
import { links, Page } from "./pages";
import { findRank, isAtLeast, rank } from "./role";
import { SearchBox } from "./search/search-box";
import { StaleBanner } from "./ui/live";

function Console() {
  const who = person.value?.id;
  const ranking = useLoad(who ?? "", async () => {
    rank.value = "nobody";
    if (who) rank.value = await findRank();
    return rank.value;
  });
  const banner = isDev.value && (
    <p class="banner">
      A local demo: “clerk” and “inspector” sign in as such, and any other name as an operator.{" "}
      <a href="/">Open the storefront</a>
    </p>
  );
  // With no signal nobody can sign in and no role can be asked for, and the gate must open all the same.
  const isGate = route.value.parts[0] === "gate";

  return (
    <Frame name="Berth console" links={links()} banner={banner} tools={isAtLeast("clerk") && !isGate && <SearchBox />}>
      {!isGate && <StaleBanner />}
      {isGate ? (
        <Page />
      ) : (
        <SignedIn title="Console">
          <Await load={ranking}>{() => <Page />}</Await>
        </SignedIn>
      )}
    </Frame>
  );
}

onSignOut(async () => (await import("./gate/device")).forgetLists());
watchOutages();
start("operator", <Console />);
