//! A buyer's request, and what it means for one sale.

use std::collections::BTreeSet;

use data_encoding::BASE64URL_NOPAD;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use crate::{
    Invalid, Refusal, Sale, Secret, Span,
    passenger::{Document, Passenger},
    picking::Preference,
    sale::{Kind, Stock, StopRef},
    text,
};

/// A transaction takes 100 writes. The most that one step needs is 83: the reservation, a payment and a refund, and
/// for each item its old seat, its new seat, the old one's directory page and its passenger or its sale's count.
pub const MAX_ITEMS: usize = 20;

/// What to buy. Every field is optional.
#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SellRequest {
    /// May be left out where the sale has one class.
    class: Option<String>,
    /// Default: the first stop.
    from: Option<StopRef>,
    /// Default: the last stop.
    to: Option<StopRef>,
    /// Default: the length of `passengers` or `seats`, else 1. All or nothing.
    #[schema(minimum = 1, maximum = 20)]
    quantity: Option<usize>,
    #[schema(min_items = 1, max_items = 20)]
    passengers: Option<Vec<PassengerRequest>>,
    /// These seats and no others.
    #[schema(min_items = 1, max_items = 20)]
    seats: Option<Vec<SeatRequest>>,
    preference: Option<Preference>,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PassengerRequest {
    #[schema(min_length = 1, max_length = 100)]
    name: String,
    /// Required in a real-name sale. Only a keyed hash and the last characters are kept.
    #[serde(default)]
    #[schema(min_length = 1, max_length = 64)]
    document: Option<String>,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct SeatRequest {
    carriage: String,
    seat: String,
}

/// A checked request, with names resolved and defaults filled in.
#[derive(Debug, Clone)]
pub struct Wish {
    pub class: String,
    pub span: Span,
    pub quantity: usize,
    pub preference: Option<Preference>,
    /// Empty, or one for each item.
    pub passengers: Vec<Passenger>,
    /// Empty, or one seat index for each item.
    pub seats: Vec<u32>,
}

impl SellRequest {
    pub fn resolve(&self, sale: &Sale, document_key: &Secret) -> Result<Wish, Invalid> {
        let stock = sale.stock(self.class.as_deref())?;
        let span: Span = sale.journey(self.from.as_ref(), self.to.as_ref())?;
        if sale.definition().kind == Kind::Goods {
            Invalid::unless(self.seats.is_none(), "seats", "is only for trains")?;
            Invalid::unless(self.preference.is_none(), "preference", "is only for trains")?;
        }
        let quantity = self.quantity()?;
        let real_name = sale.definition().real_name;
        Invalid::unless(
            !real_name || self.passengers.is_some(),
            "passengers",
            "is required in a real-name sale",
        )?;
        Ok(Wish {
            class: stock.class.id.clone(),
            span,
            quantity,
            preference: self.preference,
            passengers: passengers(self.passengers.as_deref().unwrap_or_default(), real_name, document_key)?,
            seats: seats(self.seats.as_deref().unwrap_or_default(), stock)?,
        })
    }

    fn quantity(&self) -> Result<usize, Invalid> {
        let lists = [
            ("passengers", self.passengers.as_ref().map(Vec::len)),
            ("seats", self.seats.as_ref().map(Vec::len)),
        ];
        let quantity = self.quantity.or(lists[0].1).or(lists[1].1).unwrap_or(1);
        for (field, length) in lists.into_iter().filter_map(|(field, length)| Some((field, length?))) {
            Invalid::count(field, length, 1, MAX_ITEMS)?;
            Invalid::unless(
                length == quantity,
                field,
                format_args!("has {length} entries for a quantity of {quantity}"),
            )?;
        }
        Invalid::range("quantity", quantity, 1, MAX_ITEMS).map(|()| quantity)
    }
}

fn passengers(given: &[PassengerRequest], real_name: bool, key: &Secret) -> Result<Vec<Passenger>, Invalid> {
    let check = |(index, PassengerRequest { name, document }): (usize, &PassengerRequest)| {
        text::check(format_args!("passengers[{index}].name"), name, 100)?;
        let field = format_args!("passengers[{index}].document");
        match document {
            Some(number) => text::check(field, number, 64)?,
            None => Invalid::unless(!real_name, field, "is required in a real-name sale")?,
        }
        Ok(Passenger {
            name: name.clone(),
            document: document.as_ref().map(|number| Document::new(number, key)),
        })
    };
    given.iter().enumerate().map(check).collect()
}

fn seats(given: &[SeatRequest], stock: Stock<'_>) -> Result<Vec<u32>, Invalid> {
    let mut seen = BTreeSet::new();
    let find = |(index, choice): (usize, &SeatRequest)| {
        let field = format_args!("seats[{index}]");
        let seat = stock.plan.find(&choice.carriage, &choice.seat);
        let seat = seat.ok_or_else(|| Invalid::new(field, format_args!("is no seat of class {}", stock.class.id)))?;
        Invalid::unless(seen.insert(seat), field, "is named twice").map(|()| seat)
    };
    given.iter().enumerate().map(find).collect()
}

impl Wish {
    /// For any seats that fit.
    pub fn any(class: &str, span: Span, quantity: usize) -> Self {
        Self {
            class: class.to_owned(),
            span,
            quantity,
            preference: None,
            passengers: Vec::new(),
            seats: Vec::new(),
        }
    }

    /// Equal for two requests that ask for the same thing, however they spell it. Reservations
    /// store it, so it must not change.
    pub fn fingerprint(&self) -> String {
        let people: Vec<_> = self
            .passengers
            .iter()
            .map(|p| (&p.name, p.document.as_ref().map(|d| &d.hash)))
            .collect();
        let canonical = serde_json::json!([
            self.class,
            self.span,
            self.quantity,
            self.preference,
            people,
            self.seats
        ])
        .to_string();
        BASE64URL_NOPAD.encode(&Sha256::digest(canonical)[..12])
    }

    /// The refusals that need no look at the store.
    pub fn check(&self, sale: &Sale) -> Result<(), Refusal> {
        let definition = sale.definition();
        if let Some(limit) = definition.limit().filter(|limit| self.quantity > *limit as usize) {
            return Err(Refusal::LimitReached(limit));
        }
        let mut seen = BTreeSet::new();
        let twice = |passenger: &Passenger| !seen.insert(passenger.document.as_ref().map(|d| d.hash.clone()));
        match self.passengers.iter().position(twice) {
            Some(index) if definition.real_name => Err(Refusal::PassengerConflict(index)),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::fixtures::{train, wish};

    #[test]
    fn bad_requests_name_their_field() {
        let seat = json!({"carriage": "1", "seat": "1A"});
        for (body, field) in [
            (json!({"quantity": 0}), "quantity"),
            (json!({"quantity": 21}), "quantity"),
            (json!({"quantiy": 1}), "quantiy"),
            (json!({"class": "first"}), "class"),
            (json!({"from": -1}), "from"),
            (json!({"to": 4}), "to"),
            (json!({"passengers": []}), "passengers"),
            (json!({"quantity": 2, "passengers": [{"name": "A"}]}), "passengers"),
            (json!({"passengers": [{"name": ""}]}), "passengers[0].name"),
            (json!({"seats": [seat, seat]}), "seats[1]"),
            (json!({"seats": [{"carriage": "9", "seat": "1A"}]}), "seats[0]"),
        ] {
            assert_eq!(wish(&train(json!({})), &body).unwrap_err().field, field, "{body}");
        }
    }

    #[test]
    fn the_fingerprint_follows_meaning_not_spelling() {
        let print = |body| wish(&train(json!({})), &body).unwrap().fingerprint();
        assert_eq!(
            print(json!({})),
            print(json!({"class": "second", "from": "STOP 0", "to": 3, "quantity": 1}))
        );
        assert_ne!(print(json!({})), print(json!({"to": 2})));
        let with = |document| print(json!({"passengers": [{"name": "A", "document": document}]}));
        assert_ne!(with("A1234"), with("B1234"));
    }

    #[test]
    fn one_document_cannot_take_two_seats_of_a_real_name_train() {
        let sale = train(json!({"real_name": true}));
        let body = json!({"passengers": [{"name": "A", "document": "x 1"}, {"name": "B", "document": "X1"}]});
        assert_eq!(
            wish(&sale, &body).unwrap().check(&sale),
            Err(Refusal::PassengerConflict(1))
        );
    }
}
