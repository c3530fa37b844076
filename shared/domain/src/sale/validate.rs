//! The limits of a definition. Within them no sum overflows and no item outgrows DynamoDB.

use std::collections::{BTreeMap, BTreeSet};

use super::{Class, Definition, Kind, Settings, Stop, last_import, validate_carriages, validate_fares};
use crate::{Invalid, LocalTime, MAX_LEGS, ids::check_name, text};

/// 128 legs and 20 items at this price stay below 2^53.
pub(super) const MAX_PRICE: u64 = 1_000_000_000_000;
const MAX_UNITS: u64 = 1_000_000;
const MAX_CLASSES: usize = 100;
/// An item may take 400 KB, keys included.
const MAX_STORED_BYTES: usize = 380_100;
const MAX_METADATA_PAIRS: usize = 20;
const MAX_ALIASES: usize = 20;
const MAX_CONTINUATIONS: usize = 8;

pub(super) fn definition(sale: &Definition) -> Result<(), Invalid> {
    text::check("name", &sale.name, 200)?;
    if let Some(description) = &sale.description {
        text::check("description", description, 5000)?;
    }
    if let Some(url) = &sale.image_url {
        image_url(url)?;
    }
    metadata("metadata", &sale.metadata)?;
    currency("currency", &sale.currency)?;
    Invalid::range("hold_seconds", sale.hold_seconds, 1, 86_400)?;
    Invalid::range("limit_per_buyer", sale.limit_per_buyer.unwrap_or(0), 0, 1_000_000)?;
    Invalid::range("refund_fee_percent", sale.refund_fee_percent, 0, 100)?;
    Invalid::range("offer_seconds", sale.offer_seconds.unwrap_or(1), 1, 86_400)?;
    Invalid::count("collect", sale.collect.len(), 0, 3)?;
    Settings::initial(sale).check()?;

    Invalid::count("classes", sale.classes.len(), 1, MAX_CLASSES)?;
    let mut ids = BTreeSet::new();
    for (index, class) in sale.classes.iter().enumerate() {
        check_name(format_args!("classes[{index}].id"), &class.id)?;
        Invalid::unless(
            ids.insert(&class.id),
            format_args!("classes[{index}].id"),
            "is used by another class",
        )?;
        if let Some(name) = &class.name {
            text::check(format_args!("classes[{index}].name"), name, 200)?;
        }
        metadata(&format!("classes[{index}].metadata"), &class.metadata)?;
    }
    match sale.kind {
        Kind::Train => train(sale)?,
        Kind::Goods => goods(sale)?,
    }

    validate_fares::check(sale)?;

    last_import::check(sale.last_import.as_ref())?;
    let bytes = json_bytes(&Definition {
        last_import: None,
        ..sale.clone()
    });
    let detail = format_args!("the definition takes {bytes} bytes as compact JSON, and at most {MAX_STORED_BYTES} fit");
    Invalid::unless(bytes <= MAX_STORED_BYTES, "classes", detail)
}

pub(super) fn json_bytes(value: &impl serde::Serialize) -> usize {
    serde_json::to_vec(value).map_or(usize::MAX, |json| json.len())
}

/// A page shows it as a picture's address, so no other scheme may get in.
fn image_url(url: &str) -> Result<(), Invalid> {
    text::check("image_url", url, 2000)?;
    let on_the_web = url.split_once("://").is_some_and(|(scheme, rest)| {
        ["http", "https"].contains(&scheme.to_ascii_lowercase().as_str()) && !rest.is_empty()
    });
    Invalid::unless(
        on_the_web && !url.contains(char::is_whitespace),
        "image_url",
        "must be an http or https URL",
    )
}

pub(crate) fn metadata(field: &str, pairs: &BTreeMap<String, String>) -> Result<(), Invalid> {
    Invalid::count(field, pairs.len(), 0, MAX_METADATA_PAIRS)?;
    for (key, value) in pairs {
        text::check(field, key, 64).map_err(|invalid| Invalid::new(field, format_args!("a key {}", invalid.detail)))?;
        if !value.trim().is_empty() || value.len() > 500 {
            text::check(format_args!("{field}.{key}"), value, 500)?;
        }
    }
    Ok(())
}

pub(crate) fn currency(field: &str, code: &str) -> Result<(), Invalid> {
    let known = iso_currency::Currency::from_code(code).is_some();
    Invalid::unless(known, field, "must be an ISO 4217 code in capitals, such as EUR")
}

fn goods(sale: &Definition) -> Result<(), Invalid> {
    Invalid::unless(sale.stops.is_empty(), "stops", "is only for trains")?;
    Invalid::unless(sale.continues_as.is_empty(), "continues_as", "is only for trains")?;
    Invalid::unless(!sale.real_name, "real_name", "is only for trains")?;
    let mut units = 0;
    for (index, class) in sale.classes.iter().enumerate() {
        let field = |name: &str| format!("classes[{index}].{name}");
        Invalid::unless(class.carriages.is_empty(), field("carriages"), "is only for trains")?;
        Invalid::unless(class.leg_fares.is_empty(), field("leg_fares"), "is only for trains")?;
        Invalid::unless(class.fares.is_empty(), field("fares"), "is only for trains")?;
        let stock = class.stock.ok_or_else(|| Invalid::new(field("stock"), "is required"))?;
        let price = class.price.ok_or_else(|| Invalid::new(field("price"), "is required"))?;
        Invalid::range(field("stock"), stock.into(), 1, MAX_UNITS)?;
        Invalid::range(field("price"), price, 0, MAX_PRICE)?;
        units += u64::from(stock);
    }
    Invalid::unless(
        units <= MAX_UNITS,
        "classes",
        format_args!("have {units} units of stock; at most {MAX_UNITS} fit"),
    )
}

fn train(sale: &Definition) -> Result<(), Invalid> {
    stops(&sale.stops, sale.real_name)?;
    Invalid::count("continues_as", sale.continues_as.len(), 0, MAX_CONTINUATIONS)?;
    for (index, class) in sale.classes.iter().enumerate() {
        let field = |name: &str| format!("classes[{index}].{name}");
        Invalid::unless(class.stock.is_none(), field("stock"), "is only for goods")?;
        Invalid::unless(class.price.is_none(), field("price"), "is only for goods")?;
    }
    validate_carriages::check(&sale.classes)?;
    for (index, class) in sale.classes.iter().enumerate() {
        fares(index, class, sale.stops.len() - 1)?;
    }
    Ok(())
}

fn stops(stops: &[Stop], real_name: bool) -> Result<(), Invalid> {
    Invalid::count("stops", stops.len(), 2, usize::from(MAX_LEGS) + 1)?;
    let mut latest = None;
    for (index, stop) in stops.iter().enumerate() {
        let field = |name: &str| format!("stops[{index}].{name}");
        text::check(field("name"), &stop.name, 200)?;
        stop.code
            .as_deref()
            .map_or(Ok(()), |code| text::check(field("code"), code, 32))?;
        if let Some(station) = &stop.station {
            text::check(field("station"), station, 200)?;
        }
        Invalid::count(field("aliases"), stop.aliases.len(), 0, MAX_ALIASES)?;
        for (place, alias) in stop.aliases.iter().enumerate() {
            text::check(field(&format!("aliases[{place}]")), alias, 200)?;
        }
        for (name, time) in [("arrives_at", stop.arrives_at), ("departs_at", stop.departs_at)] {
            let time = time.map(LocalTime::instant);
            Invalid::unless(
                time.is_none() || time >= latest,
                field(name),
                "is earlier than the time before it",
            )?;
            latest = latest.max(time);
        }
    }

    let first_boarding = stops.iter().position(|stop| stop.board).unwrap_or(usize::MAX);
    let last_alighting = stops.iter().rposition(|stop| stop.alight).unwrap_or(0);
    Invalid::unless(
        first_boarding < last_alighting,
        "stops",
        "allow no journey: none boards before one alights",
    )?;
    if real_name {
        let last = stops.len() - 1;
        let why = "is needed to tell which journeys overlap in a real-name sale";
        Invalid::unless(stops[0].leaves().is_some(), "stops[0].departs_at", why)?;
        Invalid::unless(
            stops[last].reached().is_some(),
            format_args!("stops[{last}].arrives_at"),
            why,
        )?;
    }
    Ok(())
}

fn fares(index: usize, class: &Class, legs: usize) -> Result<(), Invalid> {
    let given = class.leg_fares.len();
    let detail = format_args!("must have one fare for each of the {legs} legs, not {given}");
    Invalid::unless(given == legs, format_args!("classes[{index}].leg_fares"), detail)?;
    for (leg, fare) in class.leg_fares.iter().enumerate() {
        Invalid::range(format_args!("classes[{index}].leg_fares[{leg}]"), *fare, 0, MAX_PRICE)?;
    }
    let mut pairs = BTreeSet::new();
    for (number, fare) in class.fares.iter().enumerate() {
        let field = format!("classes[{index}].fares[{number}]");
        Invalid::range(format_args!("{field}.from"), fare.from, 0, legs - 1)?;
        Invalid::range(format_args!("{field}.to"), fare.to, fare.from + 1, legs)?;
        Invalid::range(format_args!("{field}.amount"), fare.amount, 0, MAX_PRICE)?;
        Invalid::unless(
            pairs.insert((fare.from, fare.to)),
            &field,
            "names the same stops as another fare",
        )?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::fixtures::{goods_json, train_json};

    fn blamed(mut definition: Value, pointer: &str, value: Value) -> String {
        let (parent, name) = pointer.rsplit_once('/').unwrap();
        definition.pointer_mut(parent).unwrap()[name] = value;
        Definition::parse(definition.to_string().as_bytes()).unwrap_err().field
    }

    #[test]
    fn faults_in_goods_name_their_field() {
        for (pointer, value, field) in [
            ("/opens_at", json!("2030-01-01T10:00:00"), "opens_at"),
            ("/closes_at", json!("2020-01-01T10:00:00Z"), "closes_at"),
            ("/currency", json!("EURO"), "currency"),
            ("/name", json!(" "), "name"),
            ("/hold_seconds", json!(0), "hold_seconds"),
            ("/hold_second", json!(5), "hold_second"),
            ("/real_name", json!(true), "real_name"),
            (
                "/rate_limit",
                json!({"requests": 0, "seconds": 1}),
                "rate_limit.requests",
            ),
            ("/classes", json!([]), "classes"),
            ("/classes/0/id", json!("a#b"), "classes[0].id"),
            ("/classes/0/stock", json!(1_000_001), "classes[0].stock"),
            ("/classes/0/price", json!(9.99), "classes[0].price"),
            ("/classes/0/price", json!(1_u64 << 53), "classes[0].price"),
        ] {
            assert_eq!(blamed(goods_json(), pointer, value), field);
        }
    }

    #[test]
    fn faults_in_a_train_name_their_field() {
        for (pointer, value, field) in [
            ("/stops", json!(vec![json!({"name": "A"}); 130]), "stops"),
            (
                "/stops/2/arrives_at",
                json!("2020-01-01T10:00:00Z"),
                "stops[2].arrives_at",
            ),
            ("/classes/0/leg_fares", json!([1, 2]), "classes[0].leg_fares"),
            (
                "/classes/0/fares",
                json!([{"from": 2, "to": 1, "amount": 1}]),
                "classes[0].fares[0].to",
            ),
            ("/classes/0/stock", json!(5), "classes[0].stock"),
            (
                "/classes/0/carriages/1/name",
                json!("1"),
                "classes[0].carriages[1].name",
            ),
            (
                "/classes/0/carriages/0/layout",
                json!("AA"),
                "classes[0].carriages[0].layout",
            ),
            ("/classes/0/carriages/0/seats", json!(9999), "classes"),
        ] {
            assert_eq!(blamed(train_json(), pointer, value), field);
        }
    }

    #[test]
    fn stating_a_default_makes_no_other_definition() {
        let mut explicit = goods_json();
        explicit["limit_per_buyer"] = json!(1);
        let [implicit, explicit] = [goods_json(), explicit].map(|json| Definition::parse(json.to_string().as_bytes()));
        assert_eq!(implicit.unwrap(), explicit.unwrap());
    }
}
