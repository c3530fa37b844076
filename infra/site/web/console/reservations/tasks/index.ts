// The dialogs of a reservation's page, which are fetched together when the first is opened.

export { ChangeContact } from "./contact";
export { CancelHold, RecordPayment } from "./hold";
export { ChangePassengers } from "./passengers";
export { RefundAmount, RefundItems } from "./refund";
export { Reseat } from "./reseat";
