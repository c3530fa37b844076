// The pages about money, which are fetched together when the first is opened.

export { Ledger } from "./ledger";
export { Refunds } from "./refunds";
export { Takings } from "./takings";
