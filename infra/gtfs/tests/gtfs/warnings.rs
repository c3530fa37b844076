//! Bad data that stops nothing is named, once for each kind.

use serde_json::json;

use crate::fixture::{DAY, Fixture};

#[test]
fn a_sound_feed_has_none() {
    assert_eq!(Fixture::new().warnings(DAY, DAY), [""; 0]);
}

#[test]
fn twins_are_both_named_and_both_sold() {
    let fixture = Fixture::new().trains(&[("one", 8), ("other", 8), ("later", 9)]);
    assert!(fixture.warning().ends_with("(1): \"one\" and \"other\" on 2030-06-03"));
    assert_eq!(fixture.imported().len(), 3);

    let on_other_days = fixture
        .edit("trips.txt", "other,r,daily", "other,r,sundays")
        .edit("calendar.txt", "1,20300101", "0,20300101")
        .append("calendar.txt", &["sundays,0,0,0,0,0,0,1,20300101,20301231"]);
    assert_eq!(on_other_days.warnings(DAY, "2030-06-30"), [""; 0]);
}

#[test]
fn a_leg_that_is_impossibly_fast() {
    let warning = Fixture::new().edit("stop_times.txt", "09:00:00", "08:10:00").warning();
    assert!(warning.contains("400 km/h (1): \"t1\" from Alder to Birch") && warning.ends_with("111 km in 10 min"));
}

#[test]
fn a_leg_that_costs_nothing_unless_the_template_means_it_to() {
    let mut fixture = Fixture::new().edit("stops.txt", "46,5", "45,5");
    assert!(
        fixture
            .warning()
            .contains("costs nothing (1): \"t1\" from Alder to Birch")
    );
    for fields in [json!({"fare_per_km": 0}), json!({"fare_per_km": 10, "min_fare": 100})] {
        let class = fixture.template["classes"][0].as_object_mut().unwrap();
        class.extend(fields.as_object().unwrap().clone());
        assert_eq!(fixture.warnings(DAY, DAY), [""; 0]);
    }
}

#[test]
fn a_calendar_file_of_no_bytes() {
    let warning = Fixture::new().file("calendar_dates.txt", &[]).warning();
    assert!(warning.ends_with("cut short (1): calendar_dates.txt"), "{warning}");
    let only_a_header = Fixture::new().file("calendar_dates.txt", &["service_id,date,exception_type"]);
    assert_eq!(only_a_header.warnings(DAY, DAY), [""; 0]);
}

#[test]
fn a_row_that_ends_before_its_flags() {
    let warning = Fixture::new()
        .edit("stop_times.txt", "09:05:00,,,", "09:05:00")
        .warning();
    assert!(
        warning.ends_with("stop_times.txt line 3 (\"t1\") lacks pickup_type"),
        "{warning}"
    );
}

#[test]
fn a_broken_optional_file_stops_no_train() {
    for file in ["translations.txt", "transfers.txt", "feed_info.txt"] {
        let fixture = Fixture::new().file(file, &["a,b", "\"never closed"]);
        assert!(fixture.warning().contains(&format!("{file}: line 2 opens a quote")));
        assert_eq!(fixture.sale(DAY), Fixture::new().sale(DAY));
    }
}

#[test]
fn a_kind_has_its_count_and_five_examples() {
    let ids: Vec<String> = (0..12).map(|n| format!("t{n:02}")).collect();
    let trains: Vec<(&str, u32)> = ids.iter().map(String::as_str).zip(0..).collect();
    let warning = Fixture::new()
        .trains(&trains)
        .edit("stops.txt", "48,5", "45,5")
        .warning();
    assert!(warning.contains("(12): \"t00\"") && warning.contains("t04") && !warning.contains("t05"));
    assert!(warning.ends_with("; and 7 more"), "{warning}");
}
