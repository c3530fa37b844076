/** The server's clock. Openings, turns and holds are all timed by it, and a buyer's own may be minutes out. */
export class ServerClock {
  /** Whether an answer has set it. Until then it is the device's. */
  isSet = false;
  #offsetMs = 0;

  constructor(private readonly onSet = () => {}) {}

  now(): number {
    return Date.now() + this.#offsetMs;
  }

  /** Sends a request whose answer tells the time, and sets the clock by it. */
  async timed<T extends { now: string }>(send: () => Promise<T>): Promise<T> {
    const sent = Date.now();
    const answer = await send();
    // The server read its clock between the sending and now. Ours moves only as far as that demands,
    // so a slow answer cannot spoil what a quick one taught.
    const theirs = Date.parse(answer.now);
    this.#offsetMs = Math.min(Math.max(this.#offsetMs, theirs - Date.now()), theirs - sent);
    this.isSet = true;
    this.onSet();
    return answer;
  }
}
