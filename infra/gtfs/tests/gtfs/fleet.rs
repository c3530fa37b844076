//! A feed with several kinds of train: what each is called, and one template for them all.

use serde_json::{Value, json};

use crate::fixture::{DAY, Fixture, assert_refused};

const ROUTES: &str = "route_id,route_short_name,route_long_name,route_type";

#[test]
fn a_name_tells_the_train_from_the_others_of_its_day() {
    for (route, trip, brand, name) in [
        ("IC,Intercity", "693,Cèdre", None, "IC 693"),
        ("TGV,", ",6611", None, "TGV 6611"),
        ("ICE,", ",ICE 512", None, "ICE 512"),
        ("ICE,ICE 512", ",Cèdre", None, "ICE 512 08:00"),
        ("ICE 512,", ",", Some("Rail"), "Rail ICE 512 08:00"),
        (",Coast Starlight", "11,", None, "Coast Starlight 11"),
        (",Alder - Cèdre", "11,", None, "11"),
        ("S1,", "1,", None, "S1 1"),
        ("S1,", "S1,", None, "S1 08:00"),
        ("S1,", ",S1 to Cèdre", None, "S1 08:00"),
        ("RE,", "Express,", None, "RE Express 08:00"),
        ("TGV,", "inOui,6611", None, "TGV inOui 6611"),
        (",", ",", None, "08:00"),
    ] {
        let sale = Fixture::new()
            .file("routes.txt", &[ROUTES, &format!("r,{route},2")])
            .file(
                "trips.txt",
                &["trip_id,route_id,service_id,trip_short_name,trip_headsign"],
            )
            .append("trips.txt", &[&format!("t1,r,daily,{trip}")])
            .with("name", brand)
            .sale(DAY);
        assert_eq!(sale["name"], format!("{name} Alder – Cèdre"));
    }
}

fn mixed() -> Fixture {
    Fixture::new()
        .trains(&[("bus", 6), ("fast", 8), ("night", 22), ("slow", 9)])
        .file(
            "routes.txt",
            &[ROUTES, "b,B,,714", "f,ICE,,101", "n,NJ,,105", "r,RE,,2"],
        )
        .edit("trips.txt", "bus,r", "bus,b")
        .edit("trips.txt", "fast,r", "fast,f")
        .edit("trips.txt", "night,r", "night,n")
}

fn class(id: &str, fare_per_km: i32) -> Value {
    json!([{"id": id, "fare_per_km": fare_per_km, "carriages": [{"name": "1", "seats": 8}]}])
}

#[test]
fn each_route_takes_the_first_entry_that_matches_and_buses_are_left_out() {
    let routes = json!([
        {"match": {"route_id": ["n"]}, "classes": class("bed", 30), "opens_seconds_before_departure": 3600},
        {"match": {"route_short_name": ["ICE", "NJ"], "route_type": [2]}, "classes": class("first", 20)},
    ]);
    let fixture = mixed().with("route_types", json!([2])).with("routes", routes);
    let brief = |row: &Value| {
        let sale = &row["first"];
        json!([
            row["sale"],
            sale["classes"][0]["id"],
            sale["classes"][0]["leg_fares"][0],
            sale["opens_at"]
        ])
    };
    assert_eq!(
        fixture.imported().iter().map(brief).collect::<Value>(),
        json!([
            ["20300603-fast", "first", 6672, "2020-01-01T09:00:00+01:00"],
            ["20300603-night", "bed", 10008, "2030-06-03T21:00:00+02:00"],
            ["20300603-slow", "second", 3336, "2020-01-01T09:00:00+01:00"],
        ])
    );
    assert_eq!(fixture.warnings(DAY, DAY), [""; 0]);
}

#[test]
fn an_entry_that_no_route_takes_is_a_warning() {
    let fixture = mixed().with(
        "routes",
        json!([{"match": {"route_short_name": ["ice"]}, "real_name": true}]),
    );
    assert!(fixture.warning().ends_with("routes[0]"));
}

#[test]
fn a_route_that_is_left_out_for_want_of_a_type_is_a_warning() {
    let untyped = mixed().edit("routes.txt", "RE,,2", "RE,,rail");
    assert!(untyped.warnings(DAY, DAY).is_empty());
    let warning = untyped.with("route_types", json!([2])).warning();
    assert!(warning.ends_with("route_types leaves out (1): \"r\""), "{warning}");
}

#[test]
fn a_fault_in_an_entry_names_it() {
    let any = json!({"route_type": [2]});
    for (entry, cause) in [
        (json!({"classes": class("a", 1)}), "routes[0].match: is required"),
        (json!({"match": {}}), "routes[0].match: must have route_id"),
        (json!({"match": {"line": ["a"]}}), "routes[0].match.line"),
        (json!({"match": any, "id_prefix": "a"}), "routes[0].id_prefix"),
        (
            json!({"match": any, "classes": class("a", -1)}),
            "routes[0].classes[0].fare_per_km",
        ),
        (json!({"match": any, "hold_seconds": 0}), "routes[0].hold_seconds"),
    ] {
        assert_refused(mixed().with("routes", json!([entry])).template(), cause);
    }
}
