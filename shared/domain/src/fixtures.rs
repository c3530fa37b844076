//! Sales, reservations and generators for this crate's tests.

use proptest::{prelude::*, test_runner::RngSeed};
use rand::{SeedableRng, rngs::StdRng};
use serde_json::{Value, json};

use crate::{
    Definition, Invalid, Mask, Refusal, Reservation, ReservationId, Sale, Secret, Span, Timestamp,
    reservation::{Payment, Stamp},
    sale::{Amendment, Kind, Plan},
    wish::{SellRequest, Wish},
};

pub(crate) const NOW: Timestamp = Timestamp::from_millis(1_900_000_000_000);
pub(crate) const STAMP: Stamp = Stamp { at: NOW, by: None };
pub(crate) const DEPARTURE: Timestamp = NOW.plus_millis(86_400_000);

pub(crate) fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub(crate) fn spans(legs: usize) -> impl Strategy<Value = Span> {
    (0..legs).prop_flat_map(move |from| (from + 1..=legs).prop_map(move |to| Span::new(from, to).unwrap()))
}

/// Seats with a few journeys sold, as real ones are.
pub(crate) fn masks(legs: usize) -> impl Strategy<Value = Mask> {
    proptest::collection::vec(spans(legs), 0..3).prop_map(|spans| spans.into_iter().fold(Mask::default(), Mask::with))
}

pub(crate) fn rng() -> StdRng {
    StdRng::seed_from_u64(7)
}

pub(crate) fn secret() -> Secret {
    Secret::new("a key for tests that is long enough").unwrap()
}

pub(crate) fn goods_json() -> Value {
    let classes = json!([{"id": "standard", "stock": 100, "price": 1000}]);
    json!({"kind": Kind::Goods, "name": "Drop", "currency": "EUR", "opens_at": NOW.plus_seconds(-60), "classes": classes})
}

/// Four stops an hour apart, from [`DEPARTURE`].
pub(crate) fn train_json() -> Value {
    let stop =
        |index: i32| json!({"name": format!("Stop {index}"), "departs_at": DEPARTURE.plus_seconds(index * 3600)});
    let carriages = ["1", "2"].map(|name| json!({"name": name, "seats": 20, "layout": "ABC_DF"}));
    let classes = json!([{"id": "second", "carriages": carriages, "leg_fares": [999, 1000, 1001]}]);
    with(
        goods_json(),
        json!({"kind": Kind::Train, "stops": (0..4).map(stop).collect::<Vec<_>>(), "classes": classes}),
    )
}

fn with(mut base: Value, fields: Value) -> Value {
    base.as_object_mut()
        .unwrap()
        .extend(fields.as_object().unwrap().clone());
    base
}

fn sale(definition: &Value) -> Sale {
    Sale::new(
        "s".parse().unwrap(),
        Definition::parse(definition.to_string().as_bytes()).unwrap(),
    )
    .unwrap()
}

pub(crate) fn goods(fields: Value) -> Sale {
    sale(&with(goods_json(), fields))
}

pub(crate) fn train(fields: Value) -> Sale {
    sale(&with(train_json(), fields))
}

pub(crate) fn try_amend(sale: &Sale, patch: Value, now: Timestamp) -> Result<Option<Amendment>, Refusal> {
    sale.amended(&crate::json::parse(patch.to_string().as_bytes())?, true, now)
}

pub(crate) fn amend(sale: &Sale, patch: Value) -> Sale {
    try_amend(sale, patch, NOW).unwrap().unwrap().sale
}

pub(crate) fn plan(carriages: &[(u32, Option<&str>)], legs: usize) -> Plan {
    let carriage = |(number, (seats, layout)): (u32, &(u32, Option<&str>))| json!({"name": number.to_string(), "seats": seats, "layout": layout});
    let carriages: Vec<_> = (1..).zip(carriages).map(carriage).collect();
    let classes = json!([{"id": "c", "carriages": carriages, "leg_fares": vec![1; legs]}]);
    train(json!({"stops": vec![json!({"name": "S"}); legs + 1], "classes": classes}))
        .stock(None)
        .unwrap()
        .plan
        .clone()
}

pub(crate) fn wish(sale: &Sale, body: &Value) -> Result<Wish, Invalid> {
    crate::json::parse::<SellRequest>(body.to_string().as_bytes())?.resolve(sale, &secret())
}

/// A hold on the first seats of the sale.
pub(crate) fn hold(sale: &Sale, body: Value) -> Reservation {
    let wish = wish(sale, &body).unwrap();
    let buyer = "ann".parse().unwrap();
    let id = ReservationId::keyed(&buyer, sale.id(), "k");
    let mut reservation = Reservation::draft(id, buyer, sale, &wish, NOW, &mut rng()).unwrap();
    reservation
        .segments
        .head
        .seat(sale.stock(None).unwrap().plan, &(0..20).collect::<Vec<_>>());
    reservation
}

pub(crate) fn payment(id: &str, amount: u64) -> Payment {
    let provider = "cash".to_owned();
    let currency = "EUR".to_owned();
    Payment {
        id: id.to_owned(),
        provider,
        amount,
        currency,
        automatic: false,
    }
}
