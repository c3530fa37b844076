//! Sales that the first release imported. It kept no record, and had the time-zone rules of 2025.

use berth_gtfs::Standing::{Changed, Outdated, Same};
use serde_json::{Value, json};

use crate::fixture::{Fixture, STOPS, along};
use crate::updates::Stored;

const WINTER: &str = "2030-01-14";

/// It has all that is now read differently: a depot, a platform's code, a pickup window, a blank first distance, a
/// route with only a long name, and a zone with new rules.
fn feed() -> Fixture {
    let stops = [
        STOPS,
        "a,Alder,,45,5,,",
        "a1,Platform 1,P1,45,5,,a",
        "b,Birch,BIR,46,5,,",
        "w,Willow,,47,5,,",
        "c,Cedar,CED,48,5,America/Los_Angeles,",
        "y,Yard,,48.1,5,,",
    ];
    let calls = [
        "trip_id,stop_sequence,stop_id,departure_time,pickup_type,drop_off_type,shape_dist_traveled,start_pickup_drop_off_window",
        "t1,1,a1,08:00:00,,,,",
        "t1,2,b,09:00:00,,,150,",
        "t1,3,w,,,,300,09:30:00",
        "t1,4,c,11:00:00,,,450,",
        "t1,5,y,11:30:00,1,1,465,",
    ];
    Fixture::new()
        .zone("America/Vancouver")
        .file("routes.txt", &["route_id,route_long_name", "r,Coast"])
        .file("stops.txt", &stops)
        .file("stop_times.txt", &calls)
        .with("shape_dist_unit", "km")
}

/// What it stored for that feed.
fn first() -> Value {
    let at = |clock: &str| format!("{WINTER}T{clock}:00-08:00");
    json!({
        "kind": "train", "name": "101 Alder – Yard", "currency": "EUR", "opens_at": "2020-01-01T09:00:00+01:00",
        "closes_at": null, "hold_seconds": 1800, "limit_per_buyer": 5,
        "stops": [
            {"name": "Alder", "code": "P1", "departs_at": at("08:00")},
            {"name": "Birch", "code": "BIR", "arrives_at": at("09:00"), "departs_at": at("09:00")},
            {"name": "Willow", "arrives_at": at("10:00"), "departs_at": at("10:00")},
            {"name": "Cedar", "code": "CED", "arrives_at": at("11:00"), "departs_at": at("11:00")},
            {"name": "Yard", "arrives_at": at("11:30"), "board": false, "alight": false},
        ],
        "classes": [{"id": "second", "carriages": [{"name": "1", "seats": 8}], "leg_fares": [1112, 1500, 1500, 150]}],
        "refundable": true, "refund_fee_percent": 0, "real_name": false,
        "spread_seconds": 0, "challenge": "none", "challenge_difficulty": 1000, "rate_limit": null,
    })
}

fn row(first: Value) -> Value {
    json!({"sale": "20300114-t1", "cancelled": false, "first": first})
}

#[test]
fn the_same_feed_is_no_change_and_any_real_change_is_one() {
    let stored = Stored::new(WINTER, row(first()));
    assert_eq!(stored.standing(&feed()), Outdated);

    let an_hour_later = [("11:", "12:"), ("09:00", "10:00"), ("08:", "09:")];
    for edition in [
        feed().edit("stop_times.txt", "09:00:00", "09:01:00"),
        (an_hour_later.iter()).fold(feed(), |feed, (old, new)| feed.edit("stop_times.txt", old, new)),
        feed().edit("stop_times.txt", ",150,", ",160,"),
        feed().edit("stops.txt", "BIR", "BRC"),
        feed().with("hold_seconds", 60),
    ] {
        assert_eq!(stored.standing(&edition), Changed);
    }
}

#[test]
fn an_update_makes_the_corrections_and_keeps_the_operators_delay() {
    let mut stored = Stored::new(WINTER, row(first()));
    stored.sale["stops"][0]["departs_at"] = json!("2030-01-14T08:20:00-08:00");
    let update = stored.update(&feed());
    assert!(update.held_back.is_empty() && !update.overrides);

    let sale = &stored.sale;
    assert_eq!(sale["name"], "Coast 101 Alder – Cedar");
    assert_eq!(along(sale, "station"), json!(["a", "b", null, "c", null]));
    assert_eq!(along(sale, "code"), json!([null, "BIR", null, "CED", null]));
    assert_eq!(along(sale, "board"), json!([null, null, false, null, false]));
    assert_eq!(sale["stops"][0]["departs_at"], "2030-01-14T08:20:00-07:00");
    assert_eq!(sale["stops"][3]["arrives_at"], "2030-01-14T10:00:00-08:00");
    assert_eq!(sale["classes"][0]["leg_fares"], json!([1500, 1500, 1500, 150]));
    assert_eq!(stored.standing(&feed()), Same);
}

#[test]
fn a_renumbered_trip_is_recognised_in_such_a_sale_across_the_new_rules() {
    let mut first = first();
    first["name"] = json!("101 Alder – Birch");
    first["stops"].as_array_mut().unwrap().truncate(2);
    first["stops"][1]["departs_at"] = Value::Null;
    first["classes"][0]["leg_fares"] = json!([1112]);
    let edition = feed()
        .edit("trips.txt", "t1", "t9")
        .calls(&["t9,1,a1,,08:00:00", "t9,2,b,09:00:00"]);

    let (sales, missing) = edition.against(WINTER, &[row(first)], &[]);
    assert_eq!((&*sales[0].id, sales[0].standing), ("20300114-t1", Outdated));
    assert!(missing.is_empty() && sales[0].renumbered.is_some());
}
