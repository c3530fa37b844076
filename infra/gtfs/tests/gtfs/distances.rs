//! What fares rest on: the feed's distances where they can be believed, and straight lines elsewhere.

use serde_json::json;

use crate::fixture::{DAY, Fixture, leg_fares};

/// The usual trip, with these values of `shape_dist_traveled`. The straight lines are 111 and 222 km.
fn measured([a, b, c]: [&str; 3], unit: &str) -> Fixture {
    let rows = [
        format!("t1,1,a,,8:00:00,,,{a}"),
        format!("t1,2,b,,9:00:00,,,{b}"),
        format!("t1,3,c,,11:00:00,,,{c}"),
    ];
    let fixture = Fixture::new().calls(&rows.each_ref().map(String::as_str));
    fixture.with("shape_dist_unit", unit)
}

#[test]
fn fares_follow_the_straight_line_and_their_sum_is_rounded_once() {
    let mut fixture = Fixture::new();
    assert_eq!(leg_fares(&fixture), json!([1112, 2224]));
    // The legs cost 1.22 and 2.45, so the whole journey costs 4 and not 3.
    fixture.template["classes"][0]["fare_per_km"] = json!(0.011);
    assert_eq!(leg_fares(&fixture), json!([1, 3]));
}

#[test]
fn fares_follow_the_track_when_the_template_names_its_unit() {
    let distances = ["10", "160", "460"];
    assert_eq!(leg_fares(&measured(distances, "km")), json!([1500, 3000]));
    assert_eq!(leg_fares(&measured(distances, "mi")), json!([2414, 4828]));
    let without_a_unit = measured(distances, "km").with("shape_dist_unit", json!(null));
    assert_eq!(leg_fares(&without_a_unit), json!([1112, 2224]));
}

#[test]
fn a_blank_first_distance_is_zero() {
    let fixture = measured(["", "150", "450"], "km");
    assert_eq!(leg_fares(&fixture), json!([1500, 3000]));
    assert!(fixture.warnings(DAY, DAY).is_empty());
}

#[test]
fn any_other_blank_is_estimated_and_named() {
    for (distances, fares, station) in [
        (["0", "", "450"], [1500, 3000], "Birch"),
        (["0", "150", ""], [1500, 2224], "Cèdre"),
        (["", "5150", "5450"], [1112, 3000], "Alder"),
        (["", "", ""], [1112, 2224], "Alder"),
    ] {
        let fixture = measured(distances, "km");
        assert_eq!(leg_fares(&fixture), json!(fares));
        let warning = fixture.warning();
        assert!(
            warning.contains("blank shape_dist_traveled") && warning.contains(station),
            "{warning}"
        );
    }
}

#[test]
fn distances_that_the_straight_line_rules_out_set_no_fare() {
    for (distances, unit) in [
        (["0", "0", "0"], "km"),
        (["0", "150", "150"], "km"),
        (["0", "150", "450"], "m"),
        (["0", "150000", "450000"], "km"),
        (["0", "400000", "1200000"], "m"),
        (["0", "85", "255"], "km"),
    ] {
        let fixture = measured(distances, unit);
        assert_eq!(leg_fares(&fixture), json!([1112, 2224]), "{distances:?}");
        let warning = fixture.warning();
        assert!(
            warning.contains("shape_dist_unit") && warning.contains("\"t1\" has"),
            "{warning}"
        );
    }
}

#[test]
fn a_distance_that_is_none_matters_only_when_it_sets_fares() {
    for (distance, cause) in [("40", "backwards at Cèdre"), ("n/a", "at Cèdre is not a number")] {
        let fixture = measured(["0", "150", distance], "km");
        assert!(fixture.fault().contains(cause));
        assert_eq!(
            leg_fares(&fixture.with("shape_dist_unit", json!(null))),
            json!([1112, 2224])
        );
    }
}

#[test]
fn a_trip_whose_fare_would_rest_on_a_misplaced_stop_is_skipped_naming_it() {
    for (old, new, stop, fault) in [
        ("46,5", "0,0", "Birch", "at 0,0"),
        ("45,5", "0.0,0.0", "Alder", "at 0,0"),
        ("46,5", "5,46", "Birch", "far off its route"),
        ("46,5", "46,-5", "Birch", "far off its route"),
        ("45,5", "-45,5", "Alder", "far off its route"),
        ("48,5", "48,50", "Cèdre", "far off its route"),
    ] {
        let reason = Fixture::new().edit("stops.txt", old, new).fault();
        assert!(reason.contains(stop) && reason.ends_with(fault), "{reason}");

        let by_track = measured(["0", "150", "450"], "km").edit("stops.txt", old, new);
        assert_eq!(leg_fares(&by_track), json!([1500, 3000]), "{new}");
    }
}

#[test]
fn a_stop_far_off_is_found_also_where_the_timetable_is_slow() {
    let fixture = Fixture::new().edit("stops.txt", "46,5", "46,-15").calls(&[
        "t1,1,a,,8:00:00",
        "t1,2,b,,20:00:00",
        "t1,3,c,40:00:00",
    ]);
    assert!(fixture.fault().ends_with("far off its route"));
}

#[test]
fn a_train_may_run_up_a_branch_and_back() {
    let fixture = Fixture::new().append("stops.txt", &["j,Junction,,45.1,5,,"]).calls(&[
        "t1,1,a,,8:00:00",
        "t1,2,b,,10:00:00",
        "t1,3,j,12:00:00",
    ]);
    assert_eq!(leg_fares(&fixture), json!([1112, 1001]));
}
