// A shop's own page, which sells one unit of the sale in its address: /?sale=ID. docs/own-pages.md says how to run it.

import { connect } from "http://127.0.0.1:8080/berth.js";

const BERTH = "http://127.0.0.1:8080";
const BUYER = "shopper";

const query = new URLSearchParams(location.search);
const saleId = query.get("sale") ?? "";
const berth = connect({ url: BERTH, buyer: BUYER, token });

/** A real shop gives the access token of whoever has signed in to it. */
async function token() {
  const answer = await fetch(`${BERTH}/dev/tokens`, { method: "POST", body: JSON.stringify({ sub: BUYER }) });
  return (await answer.json()).token;
}

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} text */
function say(text) {
  element("news").textContent = text;
}

/** @param {import("http://127.0.0.1:8080/berth.js").Progress} progress */
function onProgress(progress) {
  say("until" in progress ? `${progress.stage}: ${berth.secondsUntil(progress.until)} s` : `${progress.stage}…`);
}

/** @param {import("http://127.0.0.1:8080/berth.js").Refusal} refusal */
function onRefusal(refusal) {
  say(refusal.code === "unsure" ? "No answer. Press Buy again: it cannot buy twice." : `Sorry: ${refusal.code}`);
}

/** @param {import("http://127.0.0.1:8080/berth.js").Reservation} hold */
function offerToPay(hold) {
  say(`Reserved for ${berth.secondsUntil(hold.expires_at)} s.`);
  element("buy").hidden = true;
  element("pay").hidden = false;
  element("pay").onclick = () => {
    const returnUrl = `${location.origin}${location.pathname}?reservation={reservation}`;
    berth.checkout(hold.id, returnUrl, { onProgress }).then((url) => location.assign(url), onRefusal);
  };
}

async function sell() {
  const sale = await berth.sale(saleId);
  element("name").textContent = sale.name;

  // A purchase that a reload cut short may already have won.
  const interrupted = await berth.resume(saleId, { onProgress });
  if (interrupted) return offerToPay(interrupted);

  await berth.enter(saleId, { onProgress });
  say("On sale.");
  element("buy").hidden = false;
  element("buy").onclick = () => {
    berth.buy(saleId, { class: sale.classes[0]?.id }, { onProgress }).then(offerToPay, onRefusal);
  };
}

/** @param {string} id */
async function thank(id) {
  const { state, reference, items } = await berth.outcome(id);
  say(state === "confirmed" ? `Thank you. Order ${reference}, code ${items[0]?.ticket}.` : `This order is ${state}.`);
}

const returned = query.get("reservation");
(returned ? thank(returned) : sell()).catch(onRefusal);
