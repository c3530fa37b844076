use serde_json::{Value, json};

use crate::mock::{Mock, Reply};
use crate::support::{Dev, Files, Finished, berth_at, eventually, finish, string};

const STOP_TIMES: &str = "trip_id,stop_sequence,stop_id,arrival_time,departure_time
day,1,e,08:00:00,08:00:00
day,2,m,12:00:00,12:00:00
long,1,e,20:00:00,20:00:00
long,2,m,61:00:00,61:05:00
long,3,w,80:00:00,80:00:00
back,1,e,23:00:00,23:00:00
back,2,m,01:00:00,01:00:00
";

/// Writes a feed of three daily trips, one of them faulty, and a template.
fn write_feed(files: &Files) {
    let template = json!({
        "currency": "CAD",
        "opens_at": "2020-01-01T09:00:00-05:00",
        "classes": [{"id": "economy", "carriages": [{"name": "1", "seats": 4}], "fare_per_km": 10}],
    });
    files.write("template.json", format!("\u{feff}{template}"));
    files.write("feed/agency.txt", "agency_name,agency_timezone\nRail,America/Toronto");
    files.write("feed/routes.txt", "route_id\nr");
    files.write(
        "feed/trips.txt",
        "trip_id,route_id,service_id\nday,r,s\nlong,r,s\nback,r,s",
    );
    files.write(
        "feed/calendar_dates.txt",
        "service_id,date,exception_type\ns,20900605,1\ns,20900606,1",
    );
    files.write("feed/feed_info.txt", "feed_end_date\n20900605");
    files.write("feed/stop_times.txt", STOP_TIMES);
    let stops = "e,Est,44,-79,\nm,Mi-Forêt,50,-97,America/Winnipeg\nw,West,53,-118,America/Edmonton";
    files.write(
        "feed/stops.txt",
        format!("stop_id,stop_name,stop_lat,stop_lon,stop_timezone\n{stops}"),
    );
}

fn command(url: &str, files: &Files, extra: &[&str]) -> std::process::Command {
    let mut command = berth_at(
        url,
        &[
            "import",
            "gtfs",
            &files.path("feed"),
            "--template",
            &files.path("template.json"),
        ],
    );
    command
        .args(["--first-day", "2090-06-05", "--last-day", "2090-06-06"])
        .args(extra);
    command
}

fn import(dev: &Dev, extra: &[&str]) -> Finished {
    finish(&mut command(&dev.url, &dev.files, extra))
}

fn dev_with_feed() -> Dev {
    let dev = Dev::start();
    write_feed(&dev.files);
    dev
}

fn counts(summary: &Value) -> [u64; 3] {
    ["created", "unchanged", "changed"].map(|field| summary[field].as_u64().unwrap())
}

#[test]
fn an_import_names_what_it_skips_and_can_be_repeated() {
    let dev = dev_with_feed();
    assert_eq!(counts(&import(&dev, &["--trip", "day", "--json"]).json()), [2, 0, 0]);
    let finished = import(&dev, &[]);
    assert!(
        finished.err.contains("warning: the feed ends on 2090-06-05"),
        "{finished:?}"
    );
    assert_eq!(
        finished.ok(),
        "Skipped trip back on 2 days from 2090-06-05 to 2090-06-06: its times go backwards at Mi-Forêt, from 23:00:00 \
         to 01:00:00\nSales: 2 created, 2 unchanged, 2 skipped.\n"
    );
    let summary = import(&dev, &["--json"]).json();
    assert_eq!(counts(&summary), [0, 4, 0]);
    assert!(
        summary["skipped"][0]["trip"] == "back" && summary["skipped"][0]["reason"].is_string(),
        "{summary}"
    );
    import(&dev, &["--trip", "night"]).fails(1, "no trip \"night\"");
}

#[tokio::test]
async fn a_stop_on_the_third_day_is_found_by_its_local_date_on_the_same_seats() {
    let dev = dev_with_feed();
    import(&dev, &[]).ok();
    dev.win("20900605-long", "a", &json!({})).await;
    let journey = eventually(async || {
        let mut found = dev.get("/v1/journeys?from=mi-foret&to=West&date=2090-06-07").await;
        (found["items"][0]["classes"][0]["available"] == 3).then(|| found["items"][0].take())
    })
    .await;
    assert_eq!(journey["sale"], "20900605-long");
    assert_eq!(journey["from"]["departs_at"], "2090-06-07T12:05:00-05:00");
}

#[tokio::test]
async fn a_changed_trip_is_reported_and_its_sales_are_untouched() {
    let dev = dev_with_feed();
    import(&dev, &[]).ok();
    dev.win("20900605-day", "a", &json!({})).await;
    let before = dev.get("/v1/sales").await;
    dev.files
        .write("feed/stop_times.txt", STOP_TIMES.replace("12:00:00", "12:30:00"));
    for extra in [&["--json", "--dry-run"][..], &["--json"]] {
        let summary = import(&dev, extra).json();
        assert_eq!(counts(&summary), [0, 2, 2], "{summary}");
        assert_eq!(summary["skipped"][1]["sales"], json!(["20900605-day", "20900606-day"]));
        assert!(string(&summary["skipped"][1]["reason"]).starts_with("changed"));
    }
    assert_eq!(dev.get("/v1/sales").await, before);
    dev.await_orders("20900605-day", 1).await;
    dev.run(&["audit", "20900605-day"]).ok();
}

#[test]
fn a_dry_run_changes_nothing_and_needs_no_server() {
    let mut dev = dev_with_feed();
    let summary = import(&dev, &["--dry-run", "--json"]).json();
    assert_eq!(
        (counts(&summary), &summary["skipped"][0]["trip"]),
        ([4, 0, 0], &json!("back"))
    );
    assert_eq!(dev.run(&["sale", "list", "--json"]).json(), json!([]));

    dev.process.kill();
    let offline = import(&dev, &["--dry-run"]);
    assert!(offline.err.contains("every sale is counted as new"), "{offline:?}");
    assert!(
        offline
            .ok()
            .ends_with("Dry run: 4 to create, 0 unchanged, 2 skipped.\n")
    );
    import(&dev, &[]).fails(1, "no answer from");
}

#[cfg(unix)]
#[tokio::test]
async fn an_interrupted_import_says_how_far_it_got() {
    let mock = Mock::start(|request, _| match request.path.as_str() {
        "/v1/admin/sales/20900605-day" => Reply::Json(201, json!({})),
        path if path.starts_with("/v1/admin/imports") => Reply::Json(200, json!({"items": [], "next": null})),
        _ => Reply::Later(503, "busy", 30),
    });
    let files = Files::new();
    write_feed(&files);
    let child = command(&mock.url, &files, &["--token", "t", "--concurrency", "1", "--json"])
        .spawn()
        .unwrap();
    let process = crate::support::Process(child);
    eventually(async || (mock.seen().len() == 3).then_some(())).await;
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", process.0.id())])
        .status()
        .unwrap();
    let summary: Value = serde_json::from_str(&process.finish().fails(1, "interrupted")).unwrap();
    assert_eq!((counts(&summary), &summary["complete"]), ([1, 0, 0], &json!(false)));
}

#[tokio::test]
async fn an_operators_own_change_is_no_change_of_the_trip() {
    let dev = dev_with_feed();
    import(&dev, &[]).ok();
    assert_eq!(counts(&import(&dev, &["--dry-run", "--json"]).json()), [0, 4, 0]);

    dev.sale("delay 20900605-day --minutes 20").ok();
    eventually(async || (dev.get("/v1/sales/20900605-day").await["revision"] == 1).then_some(())).await;
    for extra in [&["--json", "--dry-run"][..], &["--json"]] {
        assert_eq!(counts(&import(&dev, extra).json()), [0, 4, 0]);
    }
    assert_eq!(dev.current("20900605-day")["revision"], 1);
}

#[test]
fn a_warning_that_every_sale_gets_is_said_once_and_counted() {
    let dev = dev_with_feed();
    let template = std::fs::read_to_string(dev.files.path("template.json")).unwrap();
    dev.files
        .write("template.json", template.replace("2020-01-01", "2091-01-01"));
    let finished = import(&dev, &["--json"]);
    assert!(
        finished.err.contains("warning: 20900605-day: opens_at")
            && finished.err.contains("warning: 4 sales in all: opens_at"),
        "{finished:?}"
    );
    assert_eq!(finished.err.matches("opens_at").count(), 2);
    assert_eq!(counts(&finished.json()), [4, 0, 0]);
}
