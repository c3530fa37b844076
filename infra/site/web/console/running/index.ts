// The tabs for running a sale, which are fetched together when the first is opened.

export { Blocks } from "./blocks";
export { Disruptions } from "./disruptions";
export { Waiting } from "./waiting";
