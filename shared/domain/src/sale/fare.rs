//! What a journey costs, and on which terms. Availability, search, the quote and selling all ask here.

use std::iter::once;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Class, Sale};
use crate::{Invalid, Refusal, Span, Timestamp};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PassengerType {
    #[schema(pattern = "^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$")]
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(min_length = 1, max_length = 200)]
    pub name: Option<String>,
    /// Of the price.
    #[schema(maximum = 1000)]
    pub percent: u32,
}

/// Another price for the same stock. The terms that it does not name are the sale's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Offer {
    #[schema(pattern = "^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$")]
    pub id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(min_length = 1, max_length = 200)]
    pub name: Option<String>,
    /// Of the fare.
    #[schema(maximum = 1000)]
    pub percent: u32,
    /// The most items held or confirmed at this offer: up to 100,000 on a train, and 1,000,000 of goods.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quota: Option<u32>,
    /// Trains: it ends this long before the journey's own boarding stop departs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until_seconds_before_departure: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refundable: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(maximum = 100)]
    pub refund_fee_percent: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exchangeable: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exchange_fee: Option<u64>,
}

/// What a buyer may do afterwards.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
pub struct FareTerms {
    /// Whether the buyer may refund it, until the train leaves.
    pub refundable: bool,
    pub refund_fee_percent: u8,
    pub exchangeable: bool,
    /// For each item.
    pub exchange_fee: u64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Quote {
    /// The price of each item.
    pub items: Vec<u64>,
    pub terms: FareTerms,
}

impl Quote {
    pub fn amount(&self) -> u64 {
        self.items.iter().copied().fold(0, u64::saturating_add)
    }
}

/// Rounded down once, after both percents.
pub(super) fn price(fare: u64, offer_percent: u32, type_percent: u32) -> u64 {
    let exact = u128::from(fare) * u128::from(offer_percent) * u128::from(type_percent);
    (exact / 10_000).try_into().unwrap_or(u64::MAX)
}

impl Class {
    /// The plain price of one item.
    pub fn fare(&self, span: Span) -> u64 {
        let named = self
            .fares
            .iter()
            .find(|fare| (fare.from, fare.to) == (span.start(), span.end()));
        let legs = self.leg_fares.iter().take(span.end()).skip(span.start());
        let whole = self.price.or(named.map(|fare| fare.amount));
        whole.unwrap_or_else(|| legs.copied().fold(self.base_fare, u64::saturating_add))
    }

    /// The amounts that its plain prices are made of, and the dearest that they add up to.
    pub fn amounts(&self) -> impl Iterator<Item = u64> {
        let whole_route = self.leg_fares.iter().copied().fold(self.base_fare, u64::saturating_add);
        let legs = self.leg_fares.iter().map(|fare| fare.saturating_add(self.base_fare));
        let named = self.fares.iter().map(|fare| fare.amount);
        self.price.into_iter().chain(legs).chain(named).chain([whole_route])
    }

    /// Those amounts at each of its offers and for each type of passenger, the plain ones first.
    pub fn prices(&self, types: &[PassengerType]) -> impl Iterator<Item = u64> {
        let mut amounts: Vec<u64> = self.amounts().collect();
        amounts.sort_unstable();
        amounts.dedup();
        let offers = once(100).chain(self.offers.iter().map(|offer| offer.percent));
        let types = once(100).chain(types.iter().map(|kind| kind.percent));
        let percents = offers.flat_map(move |offer| types.clone().map(move |kind| (offer, kind)));
        percents.flat_map(move |(offer, kind)| amounts.clone().into_iter().map(move |fare| price(fare, offer, kind)))
    }

    pub fn offer(&self, id: &str) -> Result<&Offer, Invalid> {
        let ids = self.offers.iter().map(|offer| &offer.id);
        self.offers
            .iter()
            .find(|offer| offer.id == id)
            .ok_or_else(|| none_of("offer", ids))
    }
}

fn none_of<'a>(field: impl std::fmt::Display, ids: impl Iterator<Item = &'a String>) -> Invalid {
    match ids.map(String::as_str).collect::<Vec<_>>().as_slice() {
        [] => Invalid::new(field, "must be left out, since there are none here"),
        ids => Invalid::new(field, format_args!("must be one of {}", ids.join(", "))),
    }
}

impl Sale {
    /// `types` has one entry for each item.
    pub fn quote(
        &self,
        class: &Class,
        span: Span,
        offer: Option<&str>,
        types: &[Option<String>],
    ) -> Result<Quote, Invalid> {
        let offer = offer.map(|id| class.offer(id)).transpose()?;
        let known = &self.definition().passenger_types;
        let item = |(index, id): (usize, &Option<String>)| {
            let found = id.as_ref().map(|id| known.iter().find(|kind| kind.id == *id));
            let unknown = || {
                none_of(
                    format_args!("passengers[{index}].type"),
                    known.iter().map(|kind| &kind.id),
                )
            };
            let kind = found.map(|found| found.ok_or_else(unknown)).transpose()?;
            Ok(price(
                class.fare(span),
                offer.map_or(100, |offer| offer.percent),
                kind.map_or(100, |kind| kind.percent),
            ))
        };
        Ok(Quote {
            items: types.iter().enumerate().map(item).collect::<Result<_, Invalid>>()?,
            terms: self.terms(offer),
        })
    }

    fn terms(&self, offer: Option<&Offer>) -> FareTerms {
        let sale = self.definition();
        let refundable = offer.and_then(|offer| offer.refundable).unwrap_or(sale.is_refundable());
        let fee_percent = offer
            .and_then(|offer| offer.refund_fee_percent)
            .unwrap_or(sale.refund_fee_percent);
        let exchangeable = offer.and_then(|offer| offer.exchangeable).or(sale.exchangeable);
        FareTerms {
            refundable,
            refund_fee_percent: if refundable { fee_percent } else { 0 },
            exchangeable: exchangeable.unwrap_or(sale.is_refundable()),
            exchange_fee: offer.and_then(|offer| offer.exchange_fee).unwrap_or(sale.exchange_fee),
        }
    }

    /// Passes unless the offer's time is over for this journey.
    pub fn check_offer_runs(&self, offer: &Offer, span: Span, now: Timestamp) -> Result<(), Refusal> {
        let ends = offer.until_seconds_before_departure.zip(self.departure(span.start()));
        if ends.is_some_and(|(seconds, departure)| departure.instant() <= now.plus_seconds(seconds)) {
            return Err(Refusal::Closed("this offer has ended for this journey"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use crate::{
        Definition, Sale,
        fixtures::{NOW, hold, payment, rng, seeded, train_json, wish},
        reservation::{RefundRequest, RequestMark, Requester},
    };

    fn priced(fares: [u64; 4], offer: u32, types: &[u32], fee_percent: u8) -> Result<(Sale, Value), crate::Invalid> {
        let mut definition = train_json();
        let class = &mut definition["classes"][0];
        class["base_fare"] = fares[0].into();
        class["leg_fares"] = json!(fares[1..]);
        class["offers"] = json!([{"id": "o", "percent": offer, "refund_fee_percent": fee_percent}]);
        let ids = || (0..types.len()).map(|id| id.to_string());
        definition["passenger_types"] = ids()
            .zip(types)
            .map(|(id, percent)| json!({"id": id, "percent": percent}))
            .collect();

        let sale = Sale::new("s".parse()?, Definition::parse(definition.to_string().as_bytes())?)?;
        let passengers: Value = ids().map(|id| json!({"type": id})).collect();
        Ok((sale, json!({"offer": "o", "passengers": passengers})))
    }

    fn percents() -> impl Strategy<Value = Vec<u32>> {
        proptest::collection::vec(prop_oneof![Just(0), Just(1000), 0..=1000_u32], 1..=20)
    }

    #[test]
    fn a_price_is_rounded_down_once() {
        let (sale, body) = priced([1, 0, 1, 1], 50, &[150], 0).unwrap();
        assert_eq!(hold(&sale, body).amount(), 2);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn selling_charges_the_quote_which_is_exact_and_a_safe_json_number(
            fares in proptest::array::uniform4(prop_oneof![0..1000_u64, 0..=1_000_000_000_000_u64]),
            offer in 0..=1000_u32,
            types in percents(),
        ) {
            let (sale, body) = priced(fares, offer, &types, 0).unwrap();
            let quote = wish(&sale, &body).unwrap().quote(&sale).unwrap();
            let fare = u128::from(fares.iter().sum::<u64>());
            for (amount, percent) in quote.items.iter().zip(types) {
                let lost = fare * u128::from(offer * percent) - u128::from(*amount) * 10_000;
                prop_assert!(lost < 10_000);
            }
            prop_assert!(quote.amount() < 1 << 53);
            prop_assert_eq!(hold(&sale, body).items().map(|item| item.amount).collect::<Vec<_>>(), quote.items);
        }

        #[test]
        fn refunds_never_exceed_what_was_paid(
            fare in 1..100_000_u64,
            types in percents(),
            fee_percent in 0..=100_u8,
            refunds in proptest::collection::vec((0..20_usize, 0..200_000_u64, 0..3), 0..30),
        ) {
            let (sale, body) = priced([fare, 0, 0, 0], 80, &types, fee_percent).unwrap();
            let mut reservation = hold(&sale, body);
            let paid = reservation.amount();
            prop_assume!(paid > 0);
            reservation.accept(&payment("p", paid), NOW, &mut rng());

            for (key, (item, amount, kind)) in refunds.into_iter().enumerate() {
                let request = |body: Value| crate::json::parse::<RefundRequest>(body.to_string().as_bytes()).unwrap();
                let mark = RequestMark::new(&reservation.buyer, &key.to_string(), &());
                // Some are refused, which must change nothing that is checked below.
                let _ = match kind {
                    0 => reservation.refund_amount(&request(json!({"amount": amount})), &mark, NOW),
                    1 => reservation.refund(&request(json!({"items": [item]})), Requester::Buyer, NOW),
                    _ => reservation.refund(&request(json!({"items": [item]})), Requester::Operator, NOW),
                };
                let money = reservation.money()["EUR"];
                prop_assert!(money.balances() && money.due <= paid, "{money:?}");
            }
        }
    }
}
