use serde_json::json;

use crate::fixture::{DAY, Fixture, STOPS, along};

#[test]
fn a_stop_reached_on_the_third_day_is_dated_that_day_in_the_same_sale() {
    let fixture = Fixture::new().calls(&[
        "t1,1,a,23:50:00,23:50:00",
        "t1,2,b,53:10:00,53:25:30",
        "t1,3,c,110:29:00,",
    ]);
    let sale = fixture.sale(DAY);
    assert_eq!(
        along(&sale, "departs_at"),
        json!(["2030-06-03T23:50:00+02:00", "2030-06-05T05:25:30+02:00", null])
    );
    assert_eq!(
        along(&sale, "arrives_at"),
        json!([null, "2030-06-05T05:10:00+02:00", "2030-06-07T14:29:00+02:00"])
    );
}

#[test]
fn times_are_in_the_agencys_zone_and_shown_in_the_stops() {
    let sale = Fixture::new()
        .zone("America/Toronto")
        .file(
            "stops.txt",
            &[
                STOPS,
                "w,Winnipeg,,49.9,-97.1,America/Winnipeg,",
                "t,Toronto,,43.6,-79.4,,",
            ],
        )
        .calls(&["t1,1,w,13:05:00,13:05:00", "t1,2,t,48:30:00,48:30:00"])
        .sale(DAY);
    assert_eq!(sale["stops"][0]["departs_at"], "2030-06-03T12:05:00-05:00");
    assert_eq!(sale["stops"][1]["arrives_at"], "2030-06-05T00:30:00-04:00");
}

#[test]
fn on_the_days_that_clocks_change_times_count_from_noon_less_twelve_hours() {
    let fixture = Fixture::new().calls(&[
        "t1,1,a,00:30:00,00:30:00",
        "t1,2,b,08:00:00,08:00:00",
        "t1,3,c,09:00:00,",
    ]);
    let departures = |day| along(&fixture.sale(day), "departs_at");
    assert_eq!(
        departures("2030-03-31"),
        json!(["2030-03-30T23:30:00+01:00", "2030-03-31T08:00:00+02:00", null])
    );
    assert_eq!(
        departures("2030-10-27"),
        json!(["2030-10-27T01:30:00+02:00", "2030-10-27T08:00:00+01:00", null])
    );
}

#[test]
fn a_night_train_through_a_clock_change_keeps_its_running_time() {
    let fixture = Fixture::new().calls(&["t1,1,a,22:00:00,22:00:00", "t1,2,c,30:00:00,30:00:00"]);
    assert_eq!(
        fixture.sale("2030-03-30")["stops"][1]["arrives_at"],
        "2030-03-31T07:00:00+02:00"
    );
    assert_eq!(
        fixture.sale("2030-10-26")["stops"][1]["arrives_at"],
        "2030-10-27T05:00:00+01:00"
    );
}

#[test]
fn a_stop_without_times_gets_an_estimate_by_distance() {
    let sale = Fixture::new()
        .calls(&["t1,1,a,07:00:00,08:00:00", "t1,2,b,,", "t1,3,c,09:40:00,10:00:00"])
        .sale(DAY);
    // A third of the way through 100 minutes.
    assert_eq!(sale["stops"][1]["arrives_at"], "2030-06-03T08:33:00+02:00");
    assert_eq!(sale["stops"][1]["departs_at"], "2030-06-03T08:33:00+02:00");
}

#[test]
fn an_estimate_is_never_before_the_stop_that_precedes_it() {
    let sale = Fixture::new()
        .calls(&["t1,1,a,,08:00:40", "t1,2,a,,", "t1,3,a,08:01:10,"])
        .sale(DAY);
    assert_eq!(sale["stops"][1]["departs_at"], "2030-06-03T08:00:40+02:00");
}

#[test]
fn one_time_stands_for_both() {
    let sale = Fixture::new()
        .calls(&["t1,1,a,08:00:00,", "t1,2,b,,09:00:00", "t1,3,c,,11:00:00"])
        .sale(DAY);
    assert_eq!(
        along(&sale, "departs_at"),
        json!(["2030-06-03T08:00:00+02:00", "2030-06-03T09:00:00+02:00", null])
    );
    assert_eq!(
        along(&sale, "arrives_at"),
        json!([null, "2030-06-03T09:00:00+02:00", "2030-06-03T11:00:00+02:00"])
    );
}

#[test]
fn zones_follow_the_rules_of_2026() {
    for (zone, offset) in [("America/Vancouver", "-07:00"), ("America/Edmonton", "-06:00")] {
        let sale = Fixture::new().zone(zone).sale("2030-01-14");
        assert_eq!(sale["stops"][0]["departs_at"], format!("2030-01-14T08:00:00{offset}"));
    }
}
