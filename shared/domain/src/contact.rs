//! How to reach a buyer. The checks are light, so that the names, numbers and addresses of any country pass.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Invalid, text};

const MAX_LINES: usize = 8;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Contact {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(min_length = 1, max_length = 200)]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(min_length = 3, max_length = 254)]
    pub email: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(min_length = 1, max_length = 64)]
    pub phone: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<Address>,
}

/// Each of its texts has up to 200 characters.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Address {
    #[schema(min_items = 1, max_items = 8)]
    pub lines: Vec<String>,
    pub city: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub postal_code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
    /// A code or a name.
    pub country: String,
}

/// A part of the contact that a sale needs before its checkout.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ContactField {
    Email,
    Phone,
    Address,
}

impl Contact {
    /// A form sends what was not filled in as blank, which is the same as leaving it out.
    pub(crate) fn checked(mut self) -> Result<Self, Invalid> {
        for field in [&mut self.name, &mut self.email, &mut self.phone] {
            field.take_if(|given| given.trim().is_empty());
        }
        if let Some(name) = &self.name {
            text::check("contact.name", name, 200)?;
        }
        if let Some(email) = &self.email {
            text::check("contact.email", email, 254)?;
            let has_both_sides = email
                .trim()
                .rsplit_once('@')
                .is_some_and(|(who, host)| !who.is_empty() && !host.is_empty());
            Invalid::unless(has_both_sides, "contact.email", "must be like name@example.com")?;
        }
        if let Some(phone) = &self.phone {
            text::check("contact.phone", phone, 64)?;
            Invalid::unless(phone.contains(char::is_numeric), "contact.phone", "must have a digit")?;
        }
        self.address.as_ref().map_or(Ok(()), Address::check).map(|()| self)
    }

    pub(crate) fn has(&self, field: ContactField) -> bool {
        match field {
            ContactField::Email => self.email.is_some(),
            ContactField::Phone => self.phone.is_some(),
            ContactField::Address => self.address.is_some(),
        }
    }

    /// Names the first of the `needed` that it lacks.
    pub fn check_has(&self, needed: &[ContactField]) -> Result<(), Invalid> {
        match needed.iter().find(|field| !self.has(**field)) {
            Some(field) => Err(Invalid::new(
                format_args!("contact.{}", text::word(field)),
                "is needed for paying in this sale; PATCH the reservation with a contact that has it",
            )),
            None => Ok(()),
        }
    }
}

impl Address {
    fn check(&self) -> Result<(), Invalid> {
        Invalid::count("contact.address.lines", self.lines.len(), 1, MAX_LINES)?;
        text::check("contact.address.lines", &self.lines.concat(), MAX_LINES * 200)?;
        text::check("contact.address.city", &self.city, 200)?;
        text::check("contact.address.country", &self.country, 200)?;

        // A form sends the fields that a country does not have as empty.
        let lines = self
            .lines
            .iter()
            .enumerate()
            .map(|(place, line)| (format!("lines[{place}]"), Some(line)));
        let others = [("postal_code", &self.postal_code), ("region", &self.region)];
        for (name, given) in lines.chain(others.map(|(name, given)| (name.to_owned(), given.as_ref()))) {
            if let Some(given) = given.filter(|given| !given.is_empty()) {
                text::check(format_args!("contact.address.{name}"), given, 200)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn check(contact: &Value) -> Result<(), String> {
        let contact = crate::json::parse::<Contact>(contact.to_string().as_bytes());
        contact
            .and_then(Contact::checked)
            .map(drop)
            .map_err(|invalid| invalid.field)
    }

    #[test]
    fn people_of_any_country_pass() {
        for contact in [
            json!({"name": "Sukarno", "email": "用户@例子.中国", "phone": "٠٥٠ ١٢٣ ٤٥٦٧"}),
            json!({"name": "", "email": "o'neil+shop@localhost", "phone": "+1 (800) FLOWERS ext. 2"}),
            json!({"address": {"lines": ["De la iglesia 200 m al sur", ""], "city": "Å", "postal_code": "", "country": "Costa Rica"}}),
        ] {
            assert_eq!(check(&contact), Ok(()), "{contact}");
        }
    }

    #[test]
    fn what_cannot_reach_anyone_is_named() {
        for (contact, field) in [
            (json!({"email": "ann"}), "contact.email"),
            (json!({"phone": "none"}), "contact.phone"),
            (
                json!({"address": {"lines": [""], "city": "Ys", "country": "FR"}}),
                "contact.address.lines",
            ),
            (
                json!({"address": {"lines": ["1"], "city": " ", "country": "FR"}}),
                "contact.address.city",
            ),
        ] {
            assert_eq!(check(&contact), Err(field.to_owned()));
        }
    }
}
