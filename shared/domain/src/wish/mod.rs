//! What somebody wants: a [`Wish`] of one sale, and a [`Basket`] of all that one request asks for.

mod basket;
mod counter;
mod onward;
mod request;

use std::collections::BTreeMap;

pub use basket::{Basket, Priced};
pub use counter::{CounterRequest, Till};
use data_encoding::BASE64URL_NOPAD;
pub use onward::OnwardTrain;
pub use request::{BlockRequest, ReseatRequest, SellRequest};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{
    Invalid, Refusal, Sale, Span, Timestamp,
    contact::Contact,
    passenger::{self, Document, Passenger},
    picking::Preference,
    reservation::Segment,
    sale::{QuotaStock, Quote},
};

/// A transaction takes 100 writes. The most that a group on one train needs is 91, to refund it: for each item its seat,
/// that seat's directory page, its passenger and its quota's unit, then the quota's 7 pages and the reservation's own 4.
/// With seat changes, more trains or an exchange, [the writes are counted](crate::Reservation::writes_to_end).
pub const MAX_ITEMS: usize = 20;

/// A checked request, with names resolved and defaults filled in.
#[derive(Debug, Clone)]
pub struct Wish {
    pub class: String,
    pub span: Span,
    pub quantity: usize,
    pub preference: Option<Preference>,
    /// Empty, or one for each item.
    pub passengers: Vec<Option<Passenger>>,
    pub offer: Option<String>,
    /// The passenger type of each item.
    pub types: Vec<Option<String>>,
    /// Empty, or one seat index for each item.
    pub seats: Vec<u32>,
    /// How often a passenger may change seats, where no seat is free throughout.
    pub seat_changes: usize,
    /// The total that the buyer expects. It is no part of what is wished for.
    pub amount: Option<u64>,
    pub contact: Contact,
    pub metadata: BTreeMap<String, String>,
    /// Set at the counter.
    pub till: Option<Till>,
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
            offer: None,
            types: vec![None; quantity],
            seats: Vec::new(),
            seat_changes: 0,
            amount: None,
            contact: Contact::default(),
            metadata: BTreeMap::new(),
            till: None,
        }
    }

    /// For other seats for some of a segment's passengers, with no more changes than they have now.
    pub fn like(segment: &Segment, quantity: usize) -> Self {
        Self {
            seat_changes: segment.seat_changes(),
            ..Self::any(&segment.class, segment.span, quantity)
        }
    }

    /// Equal for two requests that ask for the same thing, however they spell it. Reservations
    /// store it, so it must not change.
    pub fn fingerprint(&self) -> String {
        let person = |person: &Passenger| json!([person.name, person.document.as_ref().map(Document::as_typed)]);
        let people: Vec<_> = self.passengers.iter().map(|named| named.as_ref().map(person)).collect();
        let mut parts = vec![json!(self.class), json!(self.span), json!(self.quantity)];
        parts.extend([json!(self.preference), json!(people), json!(self.seats)]);

        // What later releases added counts only where it is used.
        if self.contact != Contact::default() || !self.metadata.is_empty() {
            parts.push(json!({"contact": self.contact, "metadata": self.metadata}));
        }
        if self.offer.is_some() || self.types.iter().any(Option::is_some) {
            parts.push(json!({"offer": self.offer, "types": self.types}));
        }
        if self.seat_changes > 0 {
            parts.push(json!({"seat_changes": self.seat_changes}));
        }
        if let Some(till) = &self.till {
            parts.push(json!({"payment": till.payment, "block": till.block}));
        }
        digest(&json!(parts))
    }

    /// The most items that its buyer may have. At the counter there may be no buyer.
    pub(crate) fn limit_in(&self, sale: &Sale) -> Option<u32> {
        let has_buyer = self.till.as_ref().is_none_or(|till| till.has_buyer);
        sale.definition().limit().filter(|_| has_buyer)
    }

    pub fn quote(&self, sale: &Sale) -> Result<Quote, Invalid> {
        sale.quote(
            sale.stock(Some(&self.class))?.class,
            self.span,
            self.offer.as_deref(),
            &self.types,
        )
    }

    /// The same, unless its offer has ended.
    pub fn quote_at(&self, sale: &Sale, now: Timestamp) -> Result<Quote, Refusal> {
        let quote = self.quote(sale)?;
        if let Some(offer) = &self.offer {
            sale.check_offer_runs(sale.stock(Some(&self.class))?.class.offer(offer)?, self.span, now)?;
        }
        Ok(quote)
    }

    /// The quota that it counts against, if any.
    pub fn quota<'a>(&self, sale: &'a Sale) -> Option<QuotaStock<'a>> {
        sale.quota(&self.class, self.offer.as_deref()?)
    }

    /// The refusals that need no look at the store.
    pub fn check(&self, sale: &Sale, now: Timestamp) -> Result<(), Refusal> {
        let definition = sale.definition();
        let total = self.quote_at(sale, now)?.amount();
        if let Some(limit) = self.limit_in(sale).filter(|limit| self.quantity > *limit as usize) {
            return Err(Refusal::LimitReached(limit));
        }
        if self.amount.is_some_and(|shown| shown != total) {
            return Err(Refusal::PriceChanged(total));
        }
        if definition.real_name {
            passenger::check_distinct(self.passengers.iter().map(Option::as_ref))?;
        }
        Ok(())
    }
}

fn digest(meaning: &Value) -> String {
    BASE64URL_NOPAD.encode(&Sha256::digest(meaning.to_string())[..12])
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
            (json!({"seat_changes": 3}), "seat_changes"),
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
            wish(&sale, &body).unwrap().check(&sale, crate::fixtures::NOW),
            Err(Refusal::PassengerConflict(1))
        );
    }
}
