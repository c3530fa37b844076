import type { Contact } from "../../shared/api/types";
import { Input, TextArea, typed } from "../ui/form";

export function ContactFields({ contact }: { contact?: Contact | null }) {
  const { name, email, phone, address } = contact ?? {};
  // The browser would offer the clerk's own.
  const field = (path: string, value?: string | null) => ({
    name: `contact.${path}`,
    defaultValue: value ?? "",
    autocomplete: "off",
  });
  return (
    <>
      <div class="pair">
        <Input label="Contact's name" {...field("name", name)} />
        <Input label="Email" inputMode="email" {...field("email", email)} />
        <Input label="Phone" type="tel" {...field("phone", phone)} />
      </div>
      <TextArea label="Street address" rows={2} {...field("address.lines", address?.lines.join("\n"))} />
      <div class="pair">
        <Input label="City" {...field("address.city", address?.city)} />
        <Input label="Postal code" {...field("address.postal_code", address?.postal_code)} />
        <Input label="Region" {...field("address.region", address?.region)} />
        <Input label="Country" {...field("address.country", address?.country)} />
      </div>
    </>
  );
}

/** Undefined if nothing was typed. Half an address is sent as it is, for the API to name what it lacks. */
export function readContact(fields: FormData): Contact | undefined {
  const field = (path: string) => typed(fields, `contact.${path}`);
  const lines = (field("address.lines") ?? "").split("\n").map((line) => line.trim());
  const address = {
    lines: lines.filter(Boolean),
    city: field("address.city") ?? "",
    postal_code: field("address.postal_code"),
    region: field("address.region"),
    country: field("address.country") ?? "",
  };
  const hasAddress = Object.values(address).some((part) => part?.length);
  const contact = {
    name: field("name"),
    email: field("email"),
    phone: field("phone"),
    address: hasAddress ? address : undefined,
  };
  return Object.values(contact).some(Boolean) ? contact : undefined;
}
