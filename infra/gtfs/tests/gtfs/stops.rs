use serde_json::{Value, json};

use crate::fixture::{DAY, Fixture, along, leg_fares};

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
fn a_platform_takes_the_id_name_code_and_zone_of_its_station() {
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
            {"name": "Alder", "code": "ALD", "station": "a", "departs_at": "2030-06-03T08:00:00+02:00"},
            {"name": "Dover", "station": "d", "arrives_at": "2030-06-03T11:00:00+01:00"},
        ])
    );
}

#[test]
fn a_station_has_its_id_behind_the_prefix_and_its_translations_as_aliases() {
    let translations = [
        "table_name,field_name,language,translation,record_id,field_value",
        "stops,stop_name,fr,Aulne,a,",
        "stops,stop_name,de,Erle,,Alder",
        "stops,stop_name,en,Alder,a,",
        "stops,stop_desc,fr,Près du lac,a,",
        "routes,route_long_name,fr,Côte,c,",
    ];
    let fixture = Fixture::new().with("id_prefix", "x-");
    let sale = fixture.clone().file("translations.txt", &translations).sale(DAY);
    assert_eq!(along(&sale, "station"), json!(["x-a", "x-b", "x-c"]));
    assert_eq!(along(&sale, "aliases"), json!([["Aulne", "Erle"], null, null]));

    let older_form = fixture.file("translations.txt", &["trans_id,lang,translation", "Cèdre,en,Cedar"]);
    assert_eq!(along(&older_form.sale(DAY), "aliases"), json!([null, null, ["Cedar"]]));
}

#[test]
fn depots_and_passing_points_are_no_stops_and_do_not_count_as_any() {
    let mut rows = vec!["t1,0,depot,,7:00:00,1,1".to_owned(), "t1,1,a,,8:00:00".to_owned()];
    rows.extend((2..200).map(|n| format!("t1,{n},{},,,1,1", ["b", "nowhere"][usize::from(n == 50)])));
    rows.extend(["t1,200,c,11:00:00".to_owned(), "t1,201,depot,12:00:00,,1,1".to_owned()]);
    let fixture = Fixture::new()
        .append("stops.txt", &["depot,Depot,,44,5,,", "nowhere,Junction,,0,0,,"])
        .calls(&rows.iter().map(String::as_str).collect::<Vec<_>>());
    let sale = fixture.sale(DAY);
    assert_eq!(sale["name"], "Coast 101 Alder – Cèdre");
    assert_eq!(along(&sale, "station"), json!(["a", "c"]));
    assert_eq!(leg_fares(&fixture), json!([3336]));
}

#[test]
fn rows_with_a_pickup_window_or_an_area_are_left_out() {
    let rows = [
        "trip_id,stop_sequence,stop_id,location_id,departure_time,start_pickup_drop_off_window,end_pickup_drop_off_window",
        "t1,1,a,,08:00:00,,",
        "t1,2,b,,,09:30:00,09:50:00",
        "t1,3,,valley,,09:50:00,10:00:00",
        "t1,4,c,,11:00:00,,",
    ];
    let fixture = Fixture::new().file("stop_times.txt", &rows);
    assert_eq!(along(&fixture.sale(DAY), "station"), json!(["a", "c"]));
    assert!(fixture.warning().contains("left out (2): line 3 (trip \"t1\"); line 4"));
}

#[test]
fn a_train_names_the_sales_that_it_runs_on_as_that_day_or_the_next() {
    let transfers = [
        "from_stop_id,to_stop_id,from_trip_id,to_trip_id,transfer_type",
        "c,c,late,on,4",
        "c,c,late,dawn,4",
        "c,c,dawn,on,5",
        "a,b,,,2",
    ];
    let fixture = Fixture::new()
        .trains(&[("dawn", 0), ("late", 20), ("on", 23)])
        .file("transfers.txt", &transfers);
    let runs = fixture.plan(DAY, DAY).into_iter();
    let onward: Value = runs.map(|run| json!(run.2.unwrap().definition.continues_as)).collect();
    assert_eq!(onward, json!([[], ["20300604-dawn", "20300603-on"], []]));
}
