// Defining and editing a sale, which share their form and are fetched together.

export { EditSale } from "./edit-sale";
export { NewSale } from "./new-sale";
