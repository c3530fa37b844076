// Money that staff took themselves. `prefix` is the path to the payment in the request.

import { Input, typed } from "../ui/form";

export function PaymentFields({ prefix }: { prefix: string }) {
  return (
    <div class="pair">
      <Input
        label="Paid by"
        name={`${prefix}provider`}
        required
        defaultValue="cash"
        hint="The ledger adds up by this."
      />
      <Input
        label="Receipt number"
        name={`${prefix}payment_id`}
        autocomplete="off"
        hint="Each is used once. Without one, the console makes it up."
      />
    </div>
  );
}

/** A made-up id comes from the request's key, so that it is the same in a repeat. */
export function readPayment(fields: FormData, prefix: string, key: string) {
  return {
    provider: typed(fields, `${prefix}provider`),
    payment_id: typed(fields, `${prefix}payment_id`) ?? `counter-${key.slice(0, 16)}`,
  };
}
