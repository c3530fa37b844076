// The storefront: its routes and what surrounds them.

import "./styles/index.css";
import { watchOutages } from "../shared/outage";
import { route } from "../shared/route";
import { isDev, onSignOut } from "../shared/session";
import { start } from "../shared/start";
import { Connection } from "../shared/ui/connection";
import { Frame } from "../shared/ui/frame";
import { Missing } from "../shared/ui/title";
import { words } from "../shared/words";
import { Home } from "./home/home";
import { LanguageSwitch, restoreLanguage } from "./language";
import { forgetKept } from "./offline/shelf";
import { Journeys, Reservations, WaitlistPage } from "./pages";
import { SalePage } from "./sale/sale-page";
import { ownWords, sellsOnlyGoods } from "./wares";

function Page() {
  const [section, id] = route.value.parts;
  if (section === undefined) return <Home />;
  if (section === "journeys") return <Journeys />;
  if (section === "sales" && id) return <SalePage />;
  if (section === "reservations") return <Reservations id={id} />;
  if (section === "waitlist" && id) return <WaitlistPage id={id} />;
  return <Missing />;
}

function Storefront() {
  const { site, home } = words();
  const links = [
    { part: "", label: sellsOnlyGoods() ? home.drops : home.title },
    { part: "reservations", label: ownWords().mine },
  ];
  const banner = isDev.value && (
    <p class="banner">
      {site.demo} <a href="/console.html">{site.console}</a>
    </p>
  );
  return (
    <>
      <Connection />
      <Frame name="Berth" links={links} banner={banner} tools={<LanguageSwitch />}>
        <Page />
      </Frame>
    </>
  );
}

watchOutages();
onSignOut(async () => forgetKept());
restoreLanguage().then(() => start("buyer", <Storefront />));
