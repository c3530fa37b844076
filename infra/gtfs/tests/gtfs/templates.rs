//! What a sale takes from the template, and the ids and bytes that a repeated import relies on.

use std::collections::HashSet;

use berth_domain::{Definition, SaleId};
use serde_json::{Value, json};

use crate::fixture::{DAY, Fixture, assert_refused};

fn id_of(trip: &str, prefix: &str) -> String {
    let fixture = Fixture::new()
        .file(
            "trips.txt",
            &["trip_id,route_id,service_id", &format!("{trip},r,daily")],
        )
        .calls(&[&format!("{trip},1,a,,8:00:00"), &format!("{trip},2,c,9:00:00")]);
    fixture.with("id_prefix", prefix).plan(DAY, DAY).remove(0).2.unwrap().id
}

#[test]
fn a_sale_is_exactly_this() {
    let sale = Fixture::new()
        .with("real_name", true)
        .plan(DAY, DAY)
        .remove(0)
        .2
        .unwrap();
    assert_eq!(sale.id, "20300603-t1");
    let expected = json!({
        "kind": "train",
        "name": "Coast 101 Alder – Cèdre",
        "currency": "EUR",
        "opens_at": "2020-01-01T09:00:00+01:00",
        "real_name": true,
        "stops": [
            {"name": "Alder", "code": "ALD", "station": "a", "departs_at": "2030-06-03T08:00:00+02:00"},
            {
                "name": "Birch, \"Old\"",
                "code": "BIR",
                "station": "b",
                "arrives_at": "2030-06-03T09:00:00+02:00",
                "departs_at": "2030-06-03T09:05:00+02:00",
            },
            {"name": "Cèdre", "code": "CED", "station": "c", "arrives_at": "2030-06-03T11:00:00+02:00"},
        ],
        "classes": [{"id": "second", "carriages": [{"name": "1", "seats": 8}], "leg_fares": [1112, 2224]}],
    });
    assert_eq!(Ok(sale.definition), Definition::parse(expected.to_string().as_bytes()));
}

#[test]
fn a_waiting_list_goes_into_every_sale() {
    let sale = Fixture::new()
        .with("waitlist", true)
        .with("offer_seconds", 600)
        .sale(DAY);
    assert_eq!([&sale["waitlist"], &sale["offer_seconds"]], [&json!(true), &json!(600)]);
}

#[test]
fn a_sale_does_not_depend_on_the_other_days_of_its_import() {
    assert_eq!(
        Fixture::new().plan("2030-06-01", "2030-06-05")[2],
        Fixture::new().plan(DAY, DAY)[0]
    );
}

#[test]
fn ids_are_readable_where_the_trips_id_allows() {
    assert_eq!(id_of("_IC.5-a", "north-"), "north-20300603-_IC.5-a");
    assert_eq!(id_of("IC 5:é", ""), "20300603.IC_5__.dd79fdd839030c19353b9c36");
}

#[test]
fn ids_are_valid_and_differ_for_any_trip_ids() {
    let long = "x".repeat(200);
    let disguised = id_of("a b", "")[9..].to_owned();
    let trips = [
        "a b",
        "a/b",
        "a_b",
        "A_B",
        "北京",
        "上海",
        &disguised,
        &long[..55],
        &long[..56],
        &long[..199],
        &long,
    ];
    for prefix in ["", "sixteen-letters-"] {
        let ids: HashSet<String> = trips.iter().map(|trip| id_of(trip, prefix)).collect();
        assert_eq!(ids.len(), trips.len());
        assert!(ids.iter().all(|id| id.parse::<SaleId>().is_ok()), "{ids:?}");
    }
}

#[test]
fn each_sale_can_open_a_set_time_before_its_departure() {
    let fixture = Fixture::new()
        .with("opens_at", Value::Null)
        .with("opens_seconds_before_departure", 14 * 86_400);
    assert_eq!(fixture.sale(DAY)["opens_at"], "2030-05-20T08:00:00+02:00");
    assert_eq!(fixture.sale("2030-06-04")["opens_at"], "2030-05-21T08:00:00+02:00");
}

#[test]
fn the_templates_name_replaces_the_routes_and_a_long_name_is_cut() {
    assert_eq!(
        Fixture::new().with("name", "Night").sale(DAY)["name"],
        "Night 101 Alder – Cèdre"
    );
    assert_eq!(
        Fixture::new().with("name", "夜".repeat(198)).sale(DAY)["name"],
        "夜".repeat(198) + " 1"
    );
}

#[test]
fn a_faulty_template_is_refused_naming_the_field() {
    let carriages = json!([{"name": "1", "seats": 8}]);
    for (field, value, cause) in [
        ("kind", json!("goods"), "kind: must be \"train\""),
        ("stops", json!([]), "stops: must be left out"),
        ("opens_at", Value::Null, "opens_at: give either"),
        ("opens_at", json!("2030-01-01T09:00:00"), "opens_at"),
        ("opens_seconds_before_departure", json!(60), "opens_at: give either"),
        (
            "opens_seconds_before_departure",
            json!(-1),
            "opens_seconds_before_departure",
        ),
        ("hold_second", json!(60), "hold_second"),
        ("continues_as", json!(["x"]), "continues_as: must be left out"),
        ("route_types", json!([]), "route_types: must name a type"),
        ("route_types", json!(["rail"]), "route_types[0]: must be a whole number"),
        ("currency", json!("euro"), "currency"),
        ("id_prefix", json!("-a"), "id_prefix"),
        ("shape_dist_unit", json!("furlong"), "shape_dist_unit"),
        ("classes", json!([1]), "classes[0]: must be an object"),
        ("classes", json!([{"id": "a", "carriages": carriages}]), "fare_per_km"),
        (
            "classes",
            json!([{"id": "a", "carriages": carriages, "fare_per_km": -1}]),
            "classes[0].fare_per_km",
        ),
        (
            "classes",
            json!([{"id": "a", "carriages": carriages, "fare_per_km": 1e300}]),
            "classes[0].fare_per_km",
        ),
        (
            "classes",
            json!([{"id": "a", "fare_per_km": 1, "leg_fares": [1]}]),
            "classes[0].leg_fares",
        ),
        ("classes", json!([{"id": "a", "fare_per_km": 1}]), "carriages"),
    ] {
        assert_refused(Fixture::new().with(field, value).template(), cause);
    }
}

#[test]
fn an_unknown_field_is_answered_with_those_of_a_template() {
    let mut in_a_class = Fixture::new();
    in_a_class.template["classes"][0]["minimum"] = json!(1);
    for (fixture, offered, not_offered) in [
        (Fixture::new().with("prefix", "a"), ["id_prefix", "currency"], "stops"),
        (in_a_class, ["min_fare", "carriages"], "leg_fares"),
    ] {
        let message = fixture.template().unwrap_err().to_string();
        assert!(offered.iter().all(|name| message.contains(name)), "{message}");
        assert!(!message.contains(not_offered), "{message}");
    }
}
