//! The limits of passenger types, offers and protection.

use std::collections::BTreeSet;

use super::{Class, Definition, Kind, Offer, fare::price, validate::MAX_PRICE};
use crate::{Invalid, MAX_LEGS, ids::check_name, text, wish::MAX_ITEMS};

const MAX_PERCENT: u32 = 1000;
const MAX_TYPES: usize = 50;
const MAX_OFFERS: usize = 20;
/// The total of a reservation is then a number that JSON holds exactly.
const MAX_ITEM_PRICE: u64 = (1 << 53) / MAX_ITEMS as u64;
/// Refunding a group writes each directory page of its quota, beside its seats' and its itineraries, in one transaction.
const MAX_TRAIN_QUOTA: u32 = 100_000;
const MAX_GOODS_QUOTA: u32 = 1_000_000;

pub(super) fn check(sale: &Definition) -> Result<(), Invalid> {
    Invalid::range("exchange_fee", sale.exchange_fee, 0, MAX_PRICE)?;
    Invalid::count("passenger_types", sale.passenger_types.len(), 0, MAX_TYPES)?;
    let mut ids = BTreeSet::new();
    for (index, kind) in sale.passenger_types.iter().enumerate() {
        rate(
            &format!("passenger_types[{index}]"),
            &kind.id,
            kind.name.as_deref(),
            kind.percent,
            &mut ids,
        )?;
    }
    for (index, own) in sale.classes.iter().enumerate() {
        class(&format!("classes[{index}]"), own, sale)?;
    }
    Ok(())
}

/// What a passenger type and an offer have in common.
fn rate<'a>(
    field: &str,
    id: &'a str,
    name: Option<&str>,
    percent: u32,
    ids: &mut BTreeSet<&'a str>,
) -> Result<(), Invalid> {
    check_name(format_args!("{field}.id"), id)?;
    Invalid::unless(ids.insert(id), format_args!("{field}.id"), "is used twice")?;
    if let Some(name) = name {
        text::check(format_args!("{field}.name"), name, 200)?;
    }
    Invalid::range(format_args!("{field}.percent"), percent, 0, MAX_PERCENT)
}

fn class(field: &str, class: &Class, sale: &Definition) -> Result<(), Invalid> {
    let base_fare = format!("{field}.base_fare");
    Invalid::unless(
        class.base_fare == 0 || sale.kind == Kind::Train,
        &base_fare,
        "is only for trains",
    )?;
    Invalid::range(base_fare, class.base_fare, 0, MAX_PRICE)?;

    Invalid::count(format_args!("{field}.offers"), class.offers.len(), 0, MAX_OFFERS)?;
    let mut ids = BTreeSet::new();
    for (index, own) in class.offers.iter().enumerate() {
        let field = format!("{field}.offers[{index}]");
        rate(&field, &own.id, own.name.as_deref(), own.percent, &mut ids)?;
        offer(&field, own, sale)?;
    }

    for (index, carriage) in class.carriages.iter().enumerate() {
        if let Some(protect) = carriage.protect {
            let field = format!("{field}.carriages[{index}].protect");
            Invalid::range(format_args!("{field}.min_legs"), protect.min_legs, 1, MAX_LEGS.into())?;
            needs_a_departure(&field, sale)?;
        }
    }

    let offer_percent = class.offers.iter().map(|offer| offer.percent).fold(100, u32::max);
    let type_percent = sale.passenger_types.iter().map(|kind| kind.percent).fold(100, u32::max);
    let dearest = price(class.amounts().max().unwrap_or(0), offer_percent, type_percent);
    let detail = format_args!("has an item that costs {dearest} with its percents; at most {MAX_ITEM_PRICE} fit");
    Invalid::unless(dearest <= MAX_ITEM_PRICE, field, detail)
}

fn offer(field: &str, offer: &Offer, sale: &Definition) -> Result<(), Invalid> {
    let most = if sale.kind == Kind::Train {
        MAX_TRAIN_QUOTA
    } else {
        MAX_GOODS_QUOTA
    };
    Invalid::range(format_args!("{field}.quota"), offer.quota.unwrap_or(0), 0, most)?;
    Invalid::range(
        format_args!("{field}.refund_fee_percent"),
        offer.refund_fee_percent.unwrap_or(0),
        0,
        100,
    )?;
    Invalid::range(
        format_args!("{field}.exchange_fee"),
        offer.exchange_fee.unwrap_or(0),
        0,
        MAX_PRICE,
    )?;
    match offer.until_seconds_before_departure {
        Some(_) => needs_a_departure(field, sale),
        None => Ok(()),
    }
}

fn needs_a_departure(field: &str, sale: &Definition) -> Result<(), Invalid> {
    let has_times = sale.stops.iter().any(|stop| stop.leaves().is_some());
    let field = format_args!("{field}.until_seconds_before_departure");
    Invalid::unless(has_times, field, "is only for a train that has times")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::fixtures::{goods_json, train_json};

    fn refused_field(mut definition: Value, class: Value) -> String {
        for (name, value) in class.as_object().unwrap() {
            definition["classes"][0][name] = value.clone();
        }
        Definition::parse(definition.to_string().as_bytes()).unwrap_err().field
    }

    #[test]
    fn a_fault_is_named_by_its_field() {
        let offer = json!({"id": "o", "percent": 5});
        for (class, field) in [
            (json!({"base_fare": 1}), "base_fare"),
            (json!({"offers": [offer, offer]}), "offers[1].id"),
            (json!({"offers": [{"id": "o", "percent": 1001}]}), "offers[0].percent"),
            (json!({"offers": [{"id": "o", "percent": 1.5}]}), "offers[0].percent"),
            (
                json!({"offers": [{"id": "o", "percent": 1, "quota": 1_000_001}]}),
                "offers[0].quota",
            ),
            (
                json!({"offers": [{"id": "o", "percent": 1, "until_seconds_before_departure": 1}]}),
                "offers[0].until_seconds_before_departure",
            ),
        ] {
            assert_eq!(refused_field(goods_json(), class), format!("classes[0].{field}"));
        }
    }

    #[test]
    fn no_product_of_percents_may_outgrow_a_json_number() {
        let mut dear = train_json();
        dear["stops"] = json!(vec![json!({"name": "S"}); 6]);
        dear["passenger_types"] = json!([{"id": "t", "percent": 1000}]);
        let class = json!({"leg_fares": vec![MAX_PRICE; 5], "offers": [{"id": "o", "percent": 1000}]});
        assert_eq!(refused_field(dear, class), "classes[0]");
    }
}
