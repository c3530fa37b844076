use berth_gtfs::Days;

use crate::fixture::{DAY, Fixture, assert_refused, days};

const DATES: &str = "service_id,date,exception_type";

fn june_days(fixture: &Fixture) -> Vec<u32> {
    let runs = fixture.plan("2030-06-01", "2030-06-30");
    assert!(runs.iter().all(|(_, _, sale)| sale.is_ok()));
    runs.iter().map(|(_, day, _)| day[8..].parse().unwrap()).collect()
}

#[test]
fn a_week_runs_on_its_weekdays_from_its_first_date_to_its_last() {
    let fixture = Fixture::new().weeks(&["daily,1,0,0,0,0,0,1,20300603,20300616"]);
    assert_eq!(june_days(&fixture), [3, 9, 10, 16]);
}

#[test]
fn exceptions_add_and_remove_dates_inside_and_outside_the_week() {
    let fixture = Fixture::new().weeks(&["daily,1,0,0,0,0,0,0,20300603,20300617"]).file(
        "calendar_dates.txt",
        &[DATES, "daily,20300610,2", "daily,20300612,1", "daily,20300629,1"],
    );
    assert_eq!(june_days(&fixture), [3, 12, 17, 29]);
}

#[test]
fn dates_alone_make_a_calendar() {
    let fixture = Fixture::new().without("calendar.txt").file(
        "calendar_dates.txt",
        &[DATES, "daily,20300621,1", "daily,20300605,1", "daily,20300606,2"],
    );
    assert_eq!(june_days(&fixture), [5, 21]);
}

#[test]
fn days_outside_the_feeds_own_dates_are_planned_with_a_warning() {
    let fixture = Fixture::new().file("feed_info.txt", &["feed_start_date,feed_end_date", "20300602,20300604"]);
    assert!(fixture.warnings("2030-06-02", "2030-06-04").is_empty());
    let warnings = fixture.warnings("2030-06-01", "2030-06-05");
    assert!(
        warnings[0].contains("starts on 2030-06-02") && warnings[1].contains("ends on 2030-06-04"),
        "{warnings:?}"
    );
    assert_eq!(june_days(&fixture).len(), 30);
}

#[test]
fn days_without_a_train_are_a_warning() {
    assert_eq!(
        Fixture::new().warnings("2031-01-01", "2031-01-02"),
        ["no trip runs from 2031-01-01 to 2031-01-02"]
    );
}

#[test]
fn an_import_covers_a_day_to_a_year() {
    let to = |last: &str| Days::new(DAY.parse().unwrap(), last.parse().unwrap());
    assert!(to(DAY).is_ok() && to("2031-06-03").is_ok());
    assert_refused(to("2030-06-02"), "before the first");
    assert_refused(to("2031-06-04"), "at most 366 days");
}

#[test]
fn trips_can_be_chosen_by_id() {
    let fixture = Fixture::new().append("trips.txt", &["t2,r,daily", "t3,r,daily"]);
    let feed = fixture.read().unwrap();
    let template = fixture.template().unwrap();
    let plan = feed
        .plan(&template, days(DAY, DAY), &["t3".into(), "t1".into(), "t3".into()])
        .unwrap();
    let day = plan.day(DAY.parse().unwrap(), Vec::new());
    assert_eq!(day.runs(None).map(|run| run.trip).collect::<Vec<_>>(), ["t1", "t3"]);
    assert_refused(feed.plan(&template, days(DAY, DAY), &["t4".into()]), "no trip \"t4\"");
}
