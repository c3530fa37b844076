//! What somebody wants of one sale.

mod request;

use std::collections::BTreeSet;

use data_encoding::BASE64URL_NOPAD;
pub use request::{BlockRequest, ReseatRequest, SellRequest};
use sha2::{Digest, Sha256};

use crate::{Refusal, Sale, Span, passenger::Passenger, picking::Preference};

/// A transaction takes 100 writes. The most that one step needs is 83: the reservation, a payment and a refund, and
/// for each item its old seat, its new seat, the old one's directory page and its passenger or its sale's count.
pub const MAX_ITEMS: usize = 20;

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
    /// The total that the buyer expects. It is no part of what is wished for.
    pub amount: Option<u64>,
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
            amount: None,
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
        let total = sale
            .stock(Some(&self.class))?
            .price(self.span)
            .saturating_mul(self.quantity as u64);
        if self.amount.is_some_and(|shown| shown != total) {
            return Err(Refusal::PriceChanged(total));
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
