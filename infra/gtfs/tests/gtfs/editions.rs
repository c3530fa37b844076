//! Which sale a trip of a new edition belongs to, and which sales have lost their trip.

use berth_gtfs::Standing::{self, Changed, New, Outdated, Same};
use serde_json::{Value, json};

use crate::fixture::{DAY, Fixture};

fn trains(trains: &[(&str, u32)]) -> Fixture {
    Fixture::new().trains(trains)
}

/// Each trip's sale, by the end of its id, and how it stands.
#[track_caller]
fn assert_paired(edition: &Fixture, rows: &[Value], expected: &[(&str, Standing)]) {
    let (sales, _) = edition.against(DAY, rows, &[]);
    let found: Vec<(&str, Standing)> = sales.iter().map(|sale| (&sale.id[9..], sale.standing)).collect();
    assert_eq!(found, expected);
}

fn missing(edition: &Fixture, rows: &[Value]) -> Vec<String> {
    edition.against(DAY, rows, &[]).1
}

#[test]
fn a_trip_is_the_same_changed_or_new() {
    let rows = trains(&[("1", 8), ("2", 9)]).imported();
    let edition = trains(&[("1", 8), ("2", 10), ("3", 11)]);
    assert_paired(&edition, &rows, &[("1", Same), ("2", Changed), ("3", New)]);
    assert_paired(
        &edition.with("hold_seconds", 60),
        &rows,
        &[("1", Changed), ("2", Changed), ("3", New)],
    );
}

#[test]
fn another_platform_or_a_default_that_is_spelled_out_is_no_change() {
    let platforms = Fixture::new().append(
        "stops.txt",
        &["d,Dover,,49,5,,", "d1,One,P1,49,5,,d", "d2,Two,P2,49,5,,d"],
    );
    let at = |platform: &str| {
        platforms
            .clone()
            .edit("stop_times.txt", "10,c", &format!("10,{platform}"))
    };
    assert_paired(
        &at("d2").with("hold_seconds", 1800),
        &at("d1").imported(),
        &[("t1", Same)],
    );
}

#[test]
fn what_only_another_release_makes_of_the_same_trip_is_no_change() {
    let mut rows = Fixture::new().imported();
    rows[0]["last_import"]["result"] = json!("as made under other time-zone rules");
    assert_paired(&Fixture::new(), &rows, &[("t1", Outdated)]);
}

#[test]
fn a_renumbered_trip_keeps_its_sale_and_is_known_by_its_new_id_from_then_on() {
    let mut rows = trains(&[("1", 8)]).imported();
    let edition = trains(&[("901", 8)]);
    assert_paired(&edition, &rows, &[("1", Same)]);
    assert!(missing(&edition, &rows).is_empty());

    rows[0]["last_import"] = json!(edition.against(DAY, &rows, &[]).0[0].renumbered);
    assert_paired(&trains(&[("901", 9)]), &rows, &[("1", Changed)]);
}

#[test]
fn it_is_recognised_although_its_stations_have_new_names_or_new_ids() {
    let rows = trains(&[("1", 8)]).imported();
    let renamed = trains(&[("901", 8)]).edit("stops.txt", "Alder", "Alder Central");
    let with_new_ids =
        trains(&[("901", 8)])
            .edit("stops.txt", "c,Cèdre", "x,Cèdre")
            .edit("stop_times.txt", ",c,", ",x,");
    for edition in [renamed, with_new_ids] {
        assert_paired(&edition, &rows, &[("1", Changed)]);
    }
}

#[test]
fn ids_that_move_to_other_trains_take_no_passenger_with_them() {
    let rows = trains(&[("1", 8), ("2", 9)]).imported();
    let (sales, missing) = trains(&[("1", 7), ("2", 8), ("3", 9)]).against(DAY, &rows, &[]);
    assert!(sales[0].standing == New && sales[0].id.starts_with("20300603.1."));
    assert_eq!([&sales[1].id, &sales[2].id], ["20300603-1", "20300603-2"]);
    assert!(missing.is_empty());
}

#[test]
fn twins_keep_a_sale_each() {
    let rows = trains(&[("a", 8), ("b", 8)]).imported();
    assert_paired(
        &trains(&[("b", 8), ("c", 8), ("d", 8)]),
        &rows,
        &[("b", Same), ("a", Same), ("d", New)],
    );

    let (selected, _) = trains(&[("a", 8), ("b", 8)]).against(DAY, &rows[..1], &["b"]);
    assert_eq!((&*selected[0].id, selected[0].standing), ("20300603-b", New));
}

#[test]
fn a_trip_has_gone_when_the_feed_drops_it_or_its_day() {
    let both = trains(&[("1", 8), ("2", 9)]);
    let rows = both.imported();
    let on_sundays = both
        .edit("trips.txt", "2,r,daily", "2,r,sundays")
        .append("calendar.txt", &["sundays,0,0,0,0,0,0,1,20300101,20301231"]);
    assert_eq!(missing(&trains(&[("1", 8)]), &rows), ["20300603-2"]);
    assert_eq!(missing(&on_sundays, &rows), ["20300603-2"]);
    assert_eq!(on_sundays.against(DAY, &rows, &["2"]).1, ["20300603-2"]);
    assert!(missing(&on_sundays.file("calendar_dates.txt", &[]), &rows).is_empty());
}

#[test]
fn it_has_not_gone_if_it_is_skipped_or_not_selected_or_the_feed_says_nothing_of_the_day() {
    let both = trains(&[("1", 8), ("2", 9)]);
    let rows = both.imported();
    let one = trains(&[("1", 8)]);
    let as_a_bus = both
        .clone()
        .file("routes.txt", &["route_id,route_type", "r,2", "bus,3"])
        .edit("trips.txt", "2,r", "2,bus")
        .with("route_types", json!([2]));
    for edition in [
        both.clone().edit("stop_times.txt", "12:00:00", "noon"),
        both.clone().edit("trips.txt", "2,r,daily", "2,r,unknown"),
        trains(&[("1", 8), ("902", 9)]).edit("stops.txt", "48,5", "0,0"),
        as_a_bus,
        one.clone().file("feed_info.txt", &["feed_start_date", "20300604"]),
        one.clone().weeks(&["daily,0,1,1,1,1,1,1,20300101,20301231"]),
        one.clone().with("id_prefix", "other"),
    ] {
        assert_eq!(missing(&edition, &rows), [""; 0], "{:?}", edition.files);
    }
    assert!(one.against(DAY, &rows, &["1"]).1.is_empty());
}

#[test]
fn a_sale_that_is_cancelled_or_was_made_by_hand_is_not_missing() {
    let mut rows = trains(&[("cancelled", 9), ("relief", 10), ("unrecorded", 11)]).imported();
    rows[0]["cancelled"] = json!(true);
    rows[1]["first"]["name"] = json!("Relief train");
    rows[1]["last_import"] = Value::Null;
    rows[2]["last_import"] = Value::Null;
    assert_eq!(missing(&trains(&[("1", 8)]), &rows), ["20300603-unrecorded"]);
}
