// Lets the buyer's other tabs know of a win, which they would otherwise call "sold out".

const channel = new BroadcastChannel("berth:wins");

export function tellOtherTabs(): void {
  channel.postMessage(null);
}

/** Listens until the function that it returns is called. */
export function onWinElsewhere(listener: () => void): () => void {
  channel.addEventListener("message", listener);
  return () => channel.removeEventListener("message", listener);
}
