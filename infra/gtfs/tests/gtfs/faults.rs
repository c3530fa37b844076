//! A trip that cannot be sold is skipped with its cause, and the rest import.

use crate::fixture::{DAY, Fixture, assert_refused};

const GOOD_CALLS: [&str; 2] = ["t2,1,a,,8:00:00", "t2,2,c,,9:00:00"];

fn second_trip(row: &str, calls: &[&str]) -> Fixture {
    Fixture::new().append("trips.txt", &[row]).more_calls(calls)
}

#[track_caller]
fn assert_skipped(fixture: Fixture, cause: &str) {
    let [first, (trip, _, sale)] = fixture.plan(DAY, DAY).try_into().unwrap();
    assert_eq!([first], *Fixture::new().plan(DAY, DAY));
    assert_eq!(trip, "t2");
    assert_refused(sale, cause);
}

#[test]
fn faulty_stop_times() {
    let cases: &[(&[&str], &str)] = &[
        (
            &["t2,1,a,,23:50:00", "t2,2,b,,", "t2,3,c,00:10:00"],
            "backwards at Cèdre, from 23:50:00 to 00:10:00",
        ),
        (&["t2,1,a,8:05:00,8:00:00", "t2,2,c,9:00:00"], "backwards at Alder"),
        (&["t2,1,a,,", "t2,2,c,9:00:00"], "no time at Alder"),
        (&["t2,1,a,,8:00:00", "t2,2,c,,"], "no time at Cèdre"),
        (&[], "it has 0"),
        (&["t2,1,a,,8:00:00"], "it has 1"),
        (
            &["t2,1,a,,8:00:00", "t2,1,c,9:00:00"],
            "different rows for its stop_sequence 1",
        ),
        (&["t2,1,a,,8:00:00", "t2,2,z,9:00:00"], "stop \"z\" is not in stops.txt"),
        (&["t2,1,a,,8:00:00,1", "t2,2,c,9:00:00"], "allow no journey"),
        (
            &["t2,1,a,,8:00:00", "", "t2,2,c,9:60:00"],
            "stop_times.txt line 7: arrival_time is \"9:60:00\"",
        ),
        (&["t2,1,a,,8:00:00", "t2,2,c,4000000000:00:00"], "not a time"),
        (&["t2,1,a,,8:00:00", "t2,-2,c,9:00:00"], "stop_sequence is \"-2\""),
        (&["t2,1,a,,8:00:00,7", "t2,2,c,9:00:00"], "pickup_type is \"7\""),
    ];
    for (calls, cause) in cases {
        assert_skipped(second_trip("t2,r,daily", calls), cause);
    }
}

#[test]
fn faulty_stops() {
    let cases: &[(&[&str], &str)] = &[
        (&["d,Dover,,51,1,Mars/Olympus,"], "\"Mars/Olympus\" is not a time zone"),
        (&["d,Dover,,NaN,1,,"], "stops.txt line 5: stop_lat is \"NaN\""),
        (&["d,Dover,,,,,"], "no stop_lat and stop_lon"),
        (&["d,,,51,1,,"], "no stop_name"),
        (&["d,Dover,,51,1,,e"], "parent_station \"e\" is not in stops.txt"),
        (&["d,Dover,,51,1,,d"], "never leads to a station"),
        (
            &["d,Dover,,51,1,,", "d,Deal,,51,1,,"],
            "different rows for its stop \"d\"",
        ),
        (
            &[&format!("d,Dover,{},51,1,,", "X".repeat(33))],
            "at Dover, stops[1].code",
        ),
    ];
    for (stops, cause) in cases {
        assert_skipped(
            second_trip("t2,r,daily", &["t2,1,a,,8:00:00", "t2,2,d,9:00:00"]).append("stops.txt", stops),
            cause,
        );
    }
}

#[test]
fn faulty_trips_and_services() {
    let with_service = |file, rows: &[&str]| second_trip("t2,r,s", &GOOD_CALLS).append(file, rows);
    assert_skipped(second_trip("t2,r,s", &GOOD_CALLS), "service \"s\" is in no calendar");
    assert_skipped(
        second_trip("t2,q,daily", &GOOD_CALLS),
        "route \"q\" is not in routes.txt",
    );
    assert_skipped(
        with_service("trips.txt", &["t2,r,daily"]),
        "trips.txt has different rows",
    );
    assert_skipped(
        with_service("calendar.txt", &["s,1,1,1,1,1,1,1,20300101,20300230"]),
        "end_date is \"20300230\"",
    );
    assert_skipped(
        with_service("calendar.txt", &["s,1,1,1,1,1,1,1,20301231,20300101"]),
        "before starting",
    );
    let dates = ["service_id,date,exception_type", "s,20300603,1", "s,20300603,2"];
    assert_skipped(with_service("calendar_dates.txt", &dates), "both adds and removes");
}

#[test]
fn a_trip_run_by_frequency() {
    let frequencies = ["trip_id,start_time,end_time,headway_secs", "t2,07:00:00,23:00:00,1800"];
    assert_skipped(
        second_trip("t2,r,daily", &GOOD_CALLS).file("frequencies.txt", &frequencies),
        "run by frequency",
    );
}

#[test]
fn a_trip_may_have_129_stops_and_no_more() {
    let with_stops = |count: usize| {
        let calls: Vec<String> = (0..count)
            .map(|n| format!("t2,{n},{},{n}:00:00", ["a", "b"][n % 2]))
            .collect();
        second_trip("t2,r,daily", &calls.iter().map(String::as_str).collect::<Vec<_>>())
    };
    assert!(with_stops(129).plan(DAY, DAY)[1].2.is_ok());
    assert_skipped(with_stops(130), "2 to 129 stops, and it has 130");
}

#[test]
fn a_faulty_trip_is_not_reported_on_days_when_it_does_not_run() {
    let fixture = second_trip("t2,r,sundays", &[]).append("calendar.txt", &["sundays,0,0,0,0,0,0,1,20300101,20301231"]);
    assert_eq!(fixture.plan(DAY, DAY), Fixture::new().plan(DAY, DAY));
}

#[test]
fn stop_times_of_an_unknown_trip_are_a_warning() {
    let warnings = Fixture::new().more_calls(&GOOD_CALLS).warnings(DAY, DAY);
    assert_eq!(
        warnings,
        ["rows of stop_times.txt for trips that trips.txt lacks (2): line 5 (trip \"t2\"); line 6 (trip \"t2\")"]
    );
}
