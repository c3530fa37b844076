//! The limits of a train's carriages, and the rule that no two tickets name the same carriage and seat.

use std::collections::{BTreeMap, BTreeSet};

use super::{Carriage, Class, Numbering, Plan, row::Row};
use crate::{Invalid, text};

const MAX_SEATS: u64 = 10_000;
const MAX_SEAT_NAME_CHARS: usize = 16;

pub(super) fn check(classes: &[Class]) -> Result<(), Invalid> {
    let mut seats = 0;
    for (index, class) in classes.iter().enumerate() {
        let field = format!("classes[{index}].carriages");
        Invalid::count(&field, class.carriages.len(), 1, MAX_SEATS as usize)?;
        let mut names = BTreeSet::new();
        for (number, carriage) in class.carriages.iter().enumerate() {
            check_one(&format!("{field}[{number}]"), carriage)?;
            Invalid::unless(
                names.insert(&carriage.name),
                format_args!("{field}[{number}].name"),
                "is used by another carriage",
            )?;
            seats += u64::from(carriage.seats);
        }
    }
    Invalid::unless(
        seats <= MAX_SEATS,
        "classes",
        format_args!("have {seats} seats; at most {MAX_SEATS} fit"),
    )?;
    check_shared_names(classes)
}

fn check_one(field: &str, carriage: &Carriage) -> Result<(), Invalid> {
    text::check(format_args!("{field}.name"), &carriage.name, 32)?;
    if !carriage.seat_names.is_empty() {
        check_seat_names(field, carriage)?;
    }
    Invalid::range(format_args!("{field}.seats"), carriage.seats.into(), 1, MAX_SEATS)?;
    if let Some(layout) = &carriage.layout {
        Row::parse(layout).map_err(|why| Invalid::new(format_args!("{field}.layout"), why))?;
    }
    Ok(())
}

fn check_seat_names(field: &str, carriage: &Carriage) -> Result<(), Invalid> {
    let count = carriage.seat_names.len();
    Invalid::count(format_args!("{field}.seat_names"), count, 1, MAX_SEATS as usize)?;
    Invalid::unless(
        carriage.seats as usize == count,
        format_args!("{field}.seats"),
        format_args!("must be left out, or be the number of `seat_names`: {count}"),
    )?;
    Invalid::unless(
        carriage.layout.is_none(),
        format_args!("{field}.layout"),
        "names the seats, and so cannot be given with `seat_names`",
    )?;

    let mut seen = BTreeSet::new();
    for (place, name) in carriage.seat_names.iter().enumerate() {
        let field = format_args!("{field}.seat_names[{place}]");
        text::check(field, name, MAX_SEAT_NAME_CHARS)?;
        Invalid::unless(seen.insert(name.to_ascii_uppercase()), field, "is used by another seat")?;
    }
    Ok(())
}

/// Classes may share a carriage as long as each of its seats belongs to one of them.
fn check_shared_names(classes: &[Class]) -> Result<(), Invalid> {
    let mut classes_with = BTreeMap::<&str, usize>::new();
    for carriage in classes.iter().flat_map(|class| &class.carriages) {
        *classes_with.entry(&carriage.name).or_default() += 1;
    }

    let mut seen = BTreeSet::new();
    for (index, class) in classes.iter().enumerate() {
        let plan = Plan::new(class, 1, &Numbering::default(), 0)?;
        let carriages = class.carriages.iter().zip(plan.carriage_seats()).enumerate();
        for (number, (_, seats)) in carriages.filter(|(_, (carriage, _))| classes_with[carriage.name.as_str()] > 1) {
            for (carriage, seat) in seats.filter_map(|seat| plan.label(seat)) {
                Invalid::unless(
                    seen.insert((carriage, seat.to_ascii_uppercase())),
                    format_args!("classes[{index}].carriages[{number}].name"),
                    format_args!("is used by another carriage that has a seat {seat} too"),
                )?;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::{Definition, fixtures::train_json};

    /// The field at fault in a train with one carriage `5` in each class.
    fn blamed(carriages: Value) -> Option<String> {
        let mut definition = train_json();
        let class = |(index, carriage): (usize, &Value)| {
            let mut carriage = carriage.clone();
            carriage["name"] = "5".into();
            json!({"id": format!("c{index}"), "carriages": [carriage], "leg_fares": [1, 1, 1]})
        };
        definition["classes"] = carriages.as_array().unwrap().iter().enumerate().map(class).collect();
        let parsed = Definition::parse(definition.to_string().as_bytes());
        parsed.err().map(|invalid| invalid.field)
    }

    #[test]
    fn classes_share_a_carriage_only_if_no_seat_name_repeats() {
        let shared = Some("classes[1].carriages[0].name");
        for (carriages, field) in [
            (json!([{"seat_names": ["11", "13"]}, {"seat_names": ["61"]}]), None),
            (json!([{"seats": 10}, {"seat_names": ["11"]}]), None),
            (json!([{"seats": 11}, {"seat_names": ["11"]}]), shared),
            (json!([{"seats": 2, "layout": "AB"}, {"seat_names": ["1b"]}]), shared),
            (json!([{"seats": 2}, {"seats": 2}]), shared),
        ] {
            assert_eq!(blamed(carriages.clone()).as_deref(), field, "{carriages}");
        }
    }

    #[test]
    fn faults_in_seat_names_name_their_field() {
        for (carriage, field) in [
            (json!({"seat_names": []}), "seats"),
            (json!({"seat_names": ["1"], "seats": 2}), "seats"),
            (json!({"seat_names": ["1"], "layout": "A"}), "layout"),
            (json!({"seat_names": ["1a", "1A"]}), "seat_names[1]"),
            (json!({"seat_names": [" "]}), "seat_names[0]"),
            (json!({"seat_names": ["1".repeat(17)]}), "seat_names[0]"),
        ] {
            assert_eq!(
                blamed(json!([carriage])),
                Some(format!("classes[0].carriages[0].{field}"))
            );
        }
    }
}
