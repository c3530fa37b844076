//! A second edition of a feed, applied to sales that have passengers.

use serde_json::{Value, json};

use crate::mock::{Mock, Reply};
use crate::support::{Dev, Files, Finished, berth_at, eventually, finish, train, with};

const DAY: &str = "2090-06-05";
const SALE: &str = "20900605-1";
const USUAL: &str = "1 n 08:00, 1 m 08:30, 1 s 09:00, 2 s 10:00, 2 n 11:00";

fn template() -> Value {
    json!({
        "currency": "EUR",
        "opens_at": "2020-01-01T09:00:00Z",
        "classes": [{"id": "second", "carriages": [{"name": "1", "seats": 4}], "fare_per_km": 10}],
    })
}

/// Writes a feed from calls such as `1 n 08:00`, which are a trip, a stop and a time.
fn publish(files: &Files, calls: &str, template: &Value) {
    let mut trips = "trip_id,route_id,service_id\n".to_owned();
    let mut times = "trip_id,stop_id,departure_time,stop_sequence\n".to_owned();
    for (sequence, call) in calls.split(", ").enumerate() {
        trips += &format!("{},r,d\n", call.split(' ').next().unwrap());
        times += &format!("{}:00,{sequence}\n", call.replace(' ', ","));
    }
    let stops = "stop_id,stop_name,stop_lat,stop_lon\nn,North,48,2\nm,Middle,48.3,2\nx,Extra,48.4,2\ns,South,48.6,2";
    let dates = "service_id,date,exception_type\nd,20900605,1\nd,20200605,1";
    files.write("feed/agency.txt", "agency_timezone\nUTC");
    files.write("feed/routes.txt", "route_id\nr");
    files.write("feed/calendar_dates.txt", dates);
    files.write("feed/stops.txt", stops);
    files.write("feed/trips.txt", trips);
    files.write("feed/stop_times.txt", times);
    files.write("template.json", template.to_string());
}

fn import_at(url: &str, files: &Files, day: &str, flags: &[&str]) -> Finished {
    let mut command = berth_at(url, &["import", "gtfs", &files.path("feed")]);
    command.args(["--template", &files.path("template.json")]);
    finish(command.args(["--first-day", day, "--last-day", day]).args(flags))
}

fn import(dev: &Dev, calls: &str, flags: &[&str]) -> Finished {
    publish(&dev.files, calls, &template());
    import_at(&dev.url, &dev.files, DAY, flags)
}

fn counts(summary: &Value) -> [u64; 4] {
    ["created", "updated", "unchanged", "changed"].map(|field| summary[field].as_u64().unwrap())
}

#[tokio::test]
async fn a_dry_run_shows_each_change_and_whom_it_touches_and_an_update_makes_it() {
    let dev = Dev::start();
    import(&dev, USUAL, &[]).ok();
    let touched = dev.buy(SALE, "a", &json!({"from": 1, "to": 2, "quantity": 2})).await;
    dev.buy(SALE, "b", &json!({"from": 0, "to": 1})).await;
    dev.sale("add-carriage 20900605-1 9 --seats 2").ok();

    let edition = USUAL.replace("09:00", "09:10");
    assert_eq!(
        import(&dev, &edition, &["--update", "--dry-run"]).ok(),
        "Would update 20900605-1, which touches 2 passengers.\n  \
         stops[2].arrives_at: \"2090-06-05T09:00:00+00:00\" -> \"2090-06-05T09:10:00+00:00\"\n\
         Dry run: 0 to create, 1 to update, 1 unchanged, 0 skipped.\n"
    );
    assert_eq!(dev.current(SALE)["revision"], 1);

    let summary = import(&dev, &edition, &["--update", "--json"]).json();
    assert_eq!(
        (counts(&summary), &summary["updates"][0]["passengers"]),
        ([0, 1, 1, 0], &json!(2))
    );
    assert_eq!(dev.current(SALE)["classes"][0]["carriages"][1]["name"], "9");
    let is_retimed = async || dev.read(&touched).await["to"]["arrives_at"] == "2090-06-05T09:10:00+00:00";
    eventually(async || is_retimed().await.then_some(())).await;
    for flags in [&["--json"][..], &["--update", "--json"]] {
        assert_eq!(counts(&import(&dev, &edition, flags).json()), [0, 0, 2, 0]);
    }
    dev.run(&["audit", SALE]).ok();
}

#[test]
fn a_field_that_the_template_drops_is_cleared() {
    let dev = Dev::start();
    let optional = json!({
        "waitlist": true, "offer_seconds": 60, "exchangeable": false, "exchange_fee": 5, "signed_tickets": true,
        "description": "Old", "metadata": {"a": "b"}, "collect": ["email"],
    });
    publish(&dev.files, USUAL, &with(template(), optional.clone()));
    import_at(&dev.url, &dev.files, DAY, &[]).ok();
    assert_eq!(
        counts(&import(&dev, USUAL, &["--dry-run", "--json"]).json()),
        [0, 0, 0, 2]
    );
    assert_eq!(
        counts(&import(&dev, USUAL, &["--update", "--json"]).json()),
        [0, 2, 0, 0]
    );

    // A whole definition that is given to `sale edit` clears the same fields.
    dev.create("own", &with(train(4), optional.clone()));
    dev.edit("own", &train(4), &[]).ok();
    for sale in [dev.current(SALE), dev.current("own")] {
        assert!(
            optional.as_object().unwrap().keys().all(|field| sale[field].is_null()),
            "{sale}"
        );
    }
}

#[test]
fn a_new_stop_goes_into_a_sale_only_until_it_is_live() {
    let dev = Dev::start();
    let later = with(template(), json!({"opens_at": "2090-01-01T09:00:00Z"}));
    publish(&dev.files, "1 n 08:00, 1 s 09:00, 2 s 10:00, 2 n 11:00", &later);
    import_at(&dev.url, &dev.files, DAY, &[]).ok();
    dev.sale("block 20900605-2 --quantity 1").ok();

    publish(
        &dev.files,
        "1 n 08:00, 1 x 08:40, 1 s 09:00, 2 s 10:00, 2 x 10:20, 2 n 11:00",
        &later,
    );
    let summary = import_at(&dev.url, &dev.files, DAY, &["--update", "--json"]).json();
    assert_eq!(counts(&summary), [0, 1, 0, 1], "{summary}");
    assert_eq!(
        summary["skipped"][0]["reason"],
        "changed since it was imported, but in a live sale, the stop at Extra cannot be added"
    );
    assert_eq!(dev.current(SALE)["stops"][1]["name"], "Extra");
}

#[test]
fn a_trip_that_is_renumbered_and_later_retimed_is_sold_once() {
    let dev = Dev::start();
    import(&dev, "1 n 08:00, 1 s 09:00", &[]).ok();
    let summary = import(&dev, "901 n 08:00, 901 s 09:00", &["--json"]).json();
    assert_eq!((counts(&summary), &summary["renumbered"]), ([0, 0, 1, 0], &json!(1)));
    assert_eq!(dev.current(SALE)["revision"], 0);

    let summary = import(&dev, "901 n 08:05, 901 s 09:00", &["--update", "--json"]).json();
    assert_eq!((counts(&summary), &summary["missing"]), ([0, 1, 0, 0], &json!([])));
}

#[tokio::test]
async fn a_trip_that_has_gone_is_cancelled_only_with_consent() {
    let dev = Dev::start();
    import(&dev, USUAL, &[]).ok();
    let paid = dev.buy(SALE, "a", &json!({})).await;
    let edition = "2 s 10:00, 2 n 11:00, 3 n 12:00, 3 s 13:00";

    let asked = import(&dev, edition, &["--cancel-missing"]);
    assert!(
        asked.err.contains("20900605-1 (08:00 North – South), with 1 passenger"),
        "{asked:?}"
    );
    asked.fails(1, "nothing was done");
    let foreseen = import(&dev, edition, &["--cancel-missing", "--dry-run", "--json"]).json();
    assert_eq!(
        (&foreseen["cancelled"], &foreseen["cancellations"][0]["passengers"]),
        (&json!(1), &json!(1))
    );
    let reported = import(&dev, edition, &["--update", "--json"]).json();
    assert_eq!(
        (counts(&reported), &reported["missing"]),
        ([1, 0, 1, 0], &json!([SALE]))
    );
    assert_eq!(dev.read(&paid).await["state"], "confirmed");

    let done = import(&dev, edition, &["--cancel-missing", "--yes"]).ok();
    assert!(done.ends_with("1 missing, 1 cancelled.\n"), "{done}");
    assert_eq!(dev.read(&paid).await["refunds"][0]["amount"], paid["amount"]);
    assert_eq!(
        import(&dev, edition, &["--cancel-missing", "--json"]).json()["missing"],
        json!([])
    );
    assert!(
        import(&dev, USUAL, &["--update"])
            .err
            .contains("20900605-1: it is cancelled for good")
    );
}

#[test]
fn a_train_that_has_run_is_never_cancelled() {
    let dev = Dev::start();
    publish(&dev.files, USUAL, &template());
    import_at(&dev.url, &dev.files, "2020-06-05", &[]).ok();
    publish(&dev.files, "2 s 10:00, 2 n 11:00", &template());
    let summary = import_at(
        &dev.url,
        &dev.files,
        "2020-06-05",
        &["--cancel-missing", "--yes", "--json"],
    )
    .json();
    assert_eq!(
        (&summary["missing"], &summary["cancelled"]),
        (&json!(["20200605-1"]), &json!(0))
    );
    assert_eq!(dev.current("20200605-1")["state"], "closed");
}

/// As the first release defined it.
fn unrecorded() -> Value {
    json!({
        "kind": "train", "name": "North – South", "currency": "EUR", "opens_at": "2020-01-01T09:00:00Z",
        "stops": [
            {"name": "North", "departs_at": "2090-06-05T08:00:00+00:00"},
            {"name": "South", "arrives_at": "2090-06-05T09:00:00+00:00"},
        ],
        "classes": [{"id": "second", "carriages": [{"name": "1", "seats": 4}], "leg_fares": [667]}],
    })
}

#[test]
fn a_sale_of_the_first_release_is_unchanged_and_an_update_gives_it_its_stations() {
    let dev = Dev::start();
    dev.create(SALE, &unrecorded());
    dev.sale("delay 20900605-1 --minutes 20").ok();
    let feed = "1 n 08:00, 1 s 09:00";
    let summary = import(&dev, feed, &["--json"]).json();
    assert_eq!((counts(&summary), &summary["outdated"]), ([0, 0, 1, 0], &json!(1)));

    assert_eq!(
        counts(&import(&dev, feed, &["--update", "--json"]).json()),
        [0, 1, 0, 0]
    );
    assert_eq!(
        dev.current(SALE)["stops"][0],
        json!({"name": "North", "station": "n", "departs_at": "2090-06-05T08:20:00+00:00"})
    );
    assert_eq!(
        counts(&import(&dev, feed, &["--update", "--json"]).json()),
        [0, 0, 1, 0]
    );
}

#[test]
fn a_dry_run_without_a_token_compares_with_what_anyone_can_read() {
    let mock = Mock::start(|request, _| match request.path.as_str() {
        "/v1/health" => Reply::Json(200, json!({})),
        "/v1/sales/20900605-1" | "/v1/sales/20900605-3" => {
            let view = json!({
                "id": SALE, "state": "open", "revision": 1, "paused": false, "spread_seconds": 60,
                "limit_per_buyer": 5, "refundable": true,
            });
            Reply::Json(200, with(unrecorded(), view))
        }
        _ => Reply::Json(404, json!({"code": "not_found"})),
    });
    let files = Files::new();
    publish(
        &files,
        "1 n 08:00, 1 s 09:00, 2 s 10:00, 2 n 11:00, 3 n 12:00, 3 s 13:00",
        &template(),
    );
    let summary = import_at(&mock.url, &files, DAY, &["--dry-run", "--json"]).json();
    assert_eq!(counts(&summary), [1, 0, 1, 1], "{summary}");
    import_at(&mock.url, &files, DAY, &["--dry-run", "--update"]).fails(1, "needs an operator's token");
}
