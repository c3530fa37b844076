use serde_json::{Value, json};

use crate::fixture::{DAY, Fixture, along, assert_refused};

fn leg_fares(fixture: &Fixture) -> Value {
    fixture.sale(DAY)["classes"][0]["leg_fares"].take()
}

#[test]
fn only_a_barred_pickup_or_drop_off_restricts_a_stop() {
    let rows = [
        "t1,1,a,,8:00:00,0,1",
        "t1,2,b,,9:00:00,2,3",
        "t1,3,c,,10:00:00,1,",
        "t1,4,b,,11:00:00,,1",
        "t1,5,a,,12:00:00",
    ];
    let sale = Fixture::new().calls(&rows).sale(DAY);
    assert_eq!(along(&sale, "board"), json!([null, null, false, null, null]));
    assert_eq!(along(&sale, "alight"), json!([false, null, null, false, null]));
}

#[test]
fn a_station_visited_twice_is_two_stops() {
    let fixture = Fixture::new().calls(&["t1,1,a,,8:00:00", "t1,2,c,,9:00:00", "t1,3,a,,10:00:00"]);
    assert_eq!(along(&fixture.sale(DAY), "code"), json!(["ALD", "CED", "ALD"]));
    assert_eq!(leg_fares(&fixture), json!([3336, 3336]));
}

#[test]
fn a_platform_takes_the_name_code_and_zone_of_its_station() {
    let stops = [
        "a1,Platform 1,P1,45,5,Asia/Tokyo,a",
        "d2,Platform 2,DOV,,,Asia/Tokyo,d",
        "d,Dover,,51,1,Europe/London,",
    ];
    let sale = Fixture::new()
        .append("stops.txt", &stops)
        .calls(&["t1,1,a1,,8:00:00", "t1,2,d2,12:00:00"])
        .sale(DAY);
    assert_eq!(
        sale["stops"],
        json!([
            {"name": "Alder", "code": "ALD", "departs_at": "2030-06-03T08:00:00+02:00"},
            {"name": "Dover", "code": "DOV", "arrives_at": "2030-06-03T11:00:00+01:00"},
        ])
    );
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
    let rows = [
        "t1,1,a,,8:00:00,,,10",
        "t1,2,b,,9:00:00,,,",
        "t1,3,c,,10:00:00,,,460",
        "t1,4,b,,11:00:00,,,",
    ];
    let fixture = Fixture::new().calls(&rows);
    assert_eq!(leg_fares(&fixture), json!([1112, 2224, 2224]));
    assert_eq!(
        leg_fares(&fixture.clone().with("shape_dist_unit", "km")),
        json!([1500, 3000, 2224])
    );
    assert_eq!(
        leg_fares(&fixture.with("shape_dist_unit", "mi")),
        json!([2414, 4828, 2224])
    );
}

#[test]
fn a_wrong_track_distance_matters_only_when_it_sets_fares() {
    for (distance, cause) in [("40", "backwards at Cèdre"), ("n/a", "at Cèdre is not a number")] {
        let fixture = Fixture::new().calls(&["t1,1,a,,8:00:00,,,50", &format!("t1,2,c,,9:00:00,,,{distance}")]);
        assert_eq!(leg_fares(&fixture), json!([3336]));
        assert_refused(fixture.with("shape_dist_unit", "m").plan(DAY, DAY).remove(0).2, cause);
    }
}
