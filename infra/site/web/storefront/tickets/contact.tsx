// How to reach the buyer, asked for during the hold so that nobody types in the rush.

import { path } from "../../shared/api/http";
import { retrying } from "../../shared/api/retry";
import type { Contact, ContactField, Reservation } from "../../shared/api/types";
import { authorized } from "../../shared/session";
import { Field } from "../../shared/ui/fields";
import { Facts } from "../../shared/ui/labels";
import { words } from "../../shared/words";
import type { Sales } from "./sales";

export function collectedBy(sales: Sales): ContactField[] {
  return [...new Set(Object.values(sales).flatMap((sale) => sale?.collect ?? []))];
}

export function ContactFields({ collect, contact }: { collect: ContactField[]; contact?: Contact | null }) {
  const text = words().contact;
  const address = contact?.address;
  const optional = (name: string, autocomplete: string, value?: string | null) =>
    ({ name, autocomplete, defaultValue: value ?? "", maxLength: 200, dir: "auto" }) as const;
  const needed = (name: string, autocomplete: string, value?: string | null) => ({
    ...optional(name, autocomplete, value),
    required: true,
    pattern: ".*\\S.*",
  });
  return (
    <div class="pair roomy contact">
      {collect.includes("email") && (
        <Field label={text.email} {...needed("email", "email", contact?.email)} type="email" maxLength={254} />
      )}
      {collect.includes("phone") && (
        <Field
          label={text.phone}
          {...needed("phone", "tel", contact?.phone)}
          type="tel"
          pattern=".*\d.*"
          maxLength={64}
        />
      )}
      {collect.includes("address") && (
        <>
          <Field label={text.name} {...needed("name", "name", contact?.name)} />
          <Field label={text.address} {...needed("line", "address-line1", address?.lines[0])} />
          <Field label={text.line2} {...optional("line", "address-line2", address?.lines.slice(1).join(", "))} />
          <Field label={text.city} {...needed("city", "address-level2", address?.city)} />
          <Field label={text.region} {...optional("region", "address-level1", address?.region)} />
          <Field label={text.postalCode} {...optional("postal_code", "postal-code", address?.postal_code)} />
          <Field label={text.country} {...needed("country", "country-name", address?.country)} />
        </>
      )}
    </div>
  );
}

/** The API replaces the whole contact, so what the form did not ask for is sent as it was. */
export function saveContact({ id, contact: old }: Reservation, fields: FormData): Promise<Reservation> {
  const typed = (name: string) => String(fields.get(name) ?? "").trim() || undefined;
  const address = fields.has("city") && {
    lines: fields.getAll("line").flatMap((line) => String(line).trim() || []),
    city: typed("city"),
    region: typed("region"),
    postal_code: typed("postal_code"),
    country: typed("country"),
  };
  const contact = {
    name: typed("name") ?? old?.name,
    email: typed("email") ?? old?.email,
    phone: typed("phone") ?? old?.phone,
    address: address || old?.address,
  };
  return retrying(() => authorized(path`/v1/reservations/${id}`, { method: "PATCH", body: { contact } }));
}

export function ContactFacts({ contact: { name, email, phone, address } }: { contact: Contact }) {
  const text = words().contact;
  const parts = address && [...address.lines, address.city, address.region, address.postal_code, address.country];
  return (
    <Facts
      look="rows"
      facts={[
        [text.name, name],
        [text.email, email],
        [text.phone, phone],
        [text.address, parts?.filter(Boolean).join(", ")],
      ]}
    />
  );
}
