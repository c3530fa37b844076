//! Seat layouts and seat names. An input is a layout, a number of seats and a seat's name, one a line.

use std::collections::BTreeSet;

use berth_domain::sale::Plan;
use serde_json::json;

use crate::{NOW, sale};

pub(crate) fn seeds() -> Vec<String> {
    [
        "ABC_DF\n65\n13f",
        "A\n1\n1A",
        "a_Bc_D\n130\n33A",
        "ABCDEFGHIJKLM_NOPQRSTUVWXYZ\n27\n2B",
    ]
    .map(String::from)
    .into()
}

pub(crate) fn run(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let [layout, seats, name] = text.splitn(3, '\n').collect::<Vec<_>>()[..] else {
        return false;
    };
    let Ok(seats @ 1..=1000) = seats.parse::<u32>() else {
        return false;
    };
    let carriages = json!([{"name": "plain", "seats": 3}, {"name": "rows", "seats": seats, "layout": layout}]);
    let definition = json!({
        "kind": "train", "name": "Train", "currency": "EUR", "opens_at": NOW, "stops": [{"name": "A"}, {"name": "B"}],
        "classes": [{"id": "only", "carriages": carriages, "leg_fares": [1]}],
    });
    let sale = sale::define(definition.to_string().as_bytes());
    assert_eq!(sale.is_some(), is_layout(layout));
    let Some(sale) = sale else { return false };

    let plan = sale.stock(None).expect("there is one class").plan;
    assert_eq!(plan.seats(), seats + 3);
    for carriage in ["plain", "rows"] {
        if let Some(seat) = plan.find(carriage, name) {
            let label = plan.label(seat).expect("a seat that is found has a label");
            assert!(
                label.0 == carriage && label.1.eq_ignore_ascii_case(name),
                "{name} finds {label:?}"
            );
        }
    }
    true
}

/// The rule as documented: different letters, with single underscores between them.
fn is_layout(layout: &str) -> bool {
    let letters = layout.replace('_', "").to_ascii_uppercase();
    let distinct: BTreeSet<u8> = letters.bytes().filter(u8::is_ascii_uppercase).collect();
    distinct.len() == letters.len() && !format!("_{layout}_").contains("__")
}

/// Blocks cover the seats exactly once, and labels, names and slots agree.
pub(crate) fn check_plan(plan: &Plan) {
    let mut covered = 0;
    for block in 0..plan.blocks() {
        let seats = plan.seats_of(block);
        assert!(
            seats.start == covered && !seats.is_empty(),
            "block {block} is {seats:?}"
        );
        covered = seats.end;
        for seat in [seats.start, seats.end - 1] {
            let slot = plan.slot(seat);
            assert!(slot.block == block && slot.page < plan.pages() && plan.blocks_of(slot.page).contains(&block));
        }
    }
    assert_eq!((covered, plan.label(covered)), (plan.seats(), None));
    for (seat, (carriage, name)) in (0..covered).map_while(|seat| Some((seat, plan.label(seat)?))) {
        assert_eq!(plan.find(&carriage, &name), Some(seat), "{carriage} {name}");
    }
}
