use berth_domain::{LocalTime, Timestamp};
use serde_json::{Value, json};

use crate::mock::{Mock, Reply, page};
use crate::support::{Dev, Finished, column, eventually, goods, rows, string};

fn entry(at: &str, kind: &str, amount: i64, currency: &str, provider: &str) -> Value {
    json!({"id": at, "at": at, "kind": kind, "amount": amount, "currency": currency, "provider": provider})
}

/// Answers with the entries of the UTC day that is asked for, one a page.
fn ledger_of(entries: Vec<Value>) -> Mock {
    Mock::start(move |request, _| {
        let place: usize = request.fields.get("cursor").map_or(0, |cursor| cursor.parse().unwrap());
        let mut of_the_day = entries
            .iter()
            .filter(|entry| string(&entry["at"]).starts_with(&request.fields["date"]));
        match of_the_day.nth(place) {
            Some(entry) => page(json!([entry]), Some(&(place + 1).to_string())),
            None => page(json!([]), None),
        }
    })
}

fn one_day(ledger: &Mock, day: &str, flags: &[&str]) -> Finished {
    ledger.run(
        &[
            &["ledger", "--first-day", day, "--last-day", day, "--token", "t"],
            flags,
        ]
        .concat(),
    )
}

#[test]
fn a_day_has_the_bounds_that_its_zone_gives_it() {
    for (zone, first, last) in [
        ("UTC", "2030-06-03T00:00:00.000+00:00", "2030-06-03T23:59:59.999+00:00"),
        (
            "europe/paris",
            "2030-03-31T00:00:00.000+01:00",
            "2030-03-31T23:59:59.999+02:00",
        ),
        (
            "Europe/Paris",
            "2030-10-27T00:00:00.000+02:00",
            "2030-10-27T23:59:59.999+01:00",
        ),
        (
            "Pacific/Kiritimati",
            "2030-06-03T00:00:00.000+14:00",
            "2030-06-03T23:59:59.999+14:00",
        ),
        // The clocks skip midnight, and then repeat the hour before it.
        (
            "America/Santiago",
            "2024-09-08T01:00:00.000-03:00",
            "2024-09-08T23:59:59.999-03:00",
        ),
        (
            "America/Santiago",
            "2024-04-06T00:00:00.000-03:00",
            "2024-04-06T23:59:59.999-04:00",
        ),
        // Rules from before 2026 have -08:00 here.
        (
            "America/Vancouver",
            "2027-01-15T00:00:00.000-07:00",
            "2027-01-15T23:59:59.999-07:00",
        ),
    ] {
        let instant = |time: &str| Timestamp::from(LocalTime::try_from(time.to_owned()).unwrap());
        let times = [
            instant(first).plus_millis(-1),
            instant(first),
            instant(last),
            instant(last).plus_millis(1),
        ];
        let ledger = ledger_of(
            times
                .map(|at| entry(&at.to_string(), "payment", 1, "EUR", "cash"))
                .into(),
        );

        let day = &first[..10];
        let sheet = rows(&one_day(&ledger, day, &["--time-zone", zone]).ok());
        assert_eq!(column(&sheet, "at"), [first, last], "{zone}");
        assert_eq!(column(&sheet, "date"), [day; 2]);
    }
}

#[test]
fn totals_are_for_each_currency_and_provider_and_never_among_the_rows() {
    let at = "2030-06-03T10:00:00Z";
    let mut odd = entry(at, "refund", 700, "EUR", "=cash");
    odd["payment_id"] = "2030060322001412345678".into();
    odd["types"] = json!(["child", "senior"]);
    let ledger = ledger_of(vec![
        entry(at, "payment", 1000, "EUR", "stripe"),
        entry(at, "refund", 300, "EUR", "stripe"),
        entry(at, "refund_reversed", 100, "EUR", "stripe"),
        entry(at, "payment", 500, "JPY", "stripe"),
        odd,
    ]);

    let finished = one_day(&ledger, "2030-06-03", &[]);
    assert!(finished.err.contains("=cash: net -7.00 EUR;"), "{finished:?}");
    let sheet = rows(&finished.ok());
    assert_eq!(column(&sheet, "net"), ["1000", "-300", "100", "500", "-700"]);
    assert_eq!(
        ["provider", "payment_id", "types"].map(|name| &sheet[4][name]),
        ["'=cash", "'2030060322001412345678", "child senior"]
    );

    let totals = rows(&one_day(&ledger, "2030-06-03", &["--totals"]).ok());
    assert_eq!(column(&totals, "net"), ["-700", "800", "500"]);
    let whole = one_day(&ledger, "2030-06-03", &["--json"]).json();
    assert_eq!(whole["entries"][4]["provider"], "=cash");
    assert_eq!(
        whole["totals"][1],
        json!({
            "currency": "EUR", "provider": "stripe", "entries": 3,
            "payments": 1000, "refunds": 300, "refunds_reversed": 100, "net": 800,
        })
    );
    assert_eq!(
        one_day(&ledger, "2030-06-04", &["--json"]).json(),
        json!({"entries": [], "totals": []})
    );
}

#[test]
fn a_ledger_that_cannot_be_read_whole_has_no_totals() {
    let unknown = ledger_of(vec![entry("2030-06-03T10:00:00Z", "fee", 1, "EUR", "cash")]);
    assert_eq!(
        one_day(&unknown, "2030-06-03", &["--json"]).fails(1, "unknown variant `fee`"),
        ""
    );

    let broken = Mock::start(|_, earlier| match earlier {
        0 => page(
            json!([entry("2030-06-03T10:00:00Z", "payment", 1, "EUR", "cash")]),
            Some("1"),
        ),
        _ => Reply::Json(500, json!({"detail": "broken"})),
    });
    let written = one_day(&broken, "2030-06-03", &["--json"]).fails(1, "broken");
    assert!(written.contains("payment") && !written.contains("totals"), "{written}");
}

#[test]
fn wrong_days_and_zones_are_wrong_usage() {
    let ledger = ledger_of(Vec::new());
    one_day(&ledger, "2030-06-03", &["--time-zone", "Paris"]).fails(2, "such as Europe/Paris");
    one_day(&ledger, "2030-06-03", &["--json", "--format", "csv"]).fails(2, "--json");
    one_day(&ledger, "9999-12-31", &[]).fails(2, "years");
    for (last, cause) in [("2030-06-02", "before --first-day"), ("2300-06-03", "at most")] {
        ledger
            .run(&["ledger", "--first-day", "2030-06-03", "--last-day", last])
            .fails(2, cause);
    }
    assert!(ledger.seen().is_empty());
}

/// The entries from the day on which this reservation was made, once there are so many.
pub(crate) async fn entries_since(dev: &Dev, reservation: &Value, count: usize) -> Value {
    let made: Timestamp = serde_json::from_value(reservation["created_at"].clone()).unwrap();
    let [first, last] = [made, made.plus_seconds(86_400)].map(|at| at.date().to_string());
    let read = || {
        dev.run(&["ledger", "--first-day", &first, "--last-day", &last, "--json"])
            .json()
    };
    eventually(async || Some(read()).filter(|ledger| !ledger["entries"][count - 1].is_null())).await
}

#[tokio::test]
async fn it_has_a_payment_and_its_refund_and_catching_up_adds_nothing() {
    let dev = Dev::start();
    dev.create("teapot", &goods(1));
    let paid = dev.buy("teapot", "ann", &json!({})).await;
    let admin = dev.token("admin").await;
    let path = format!("/v1/admin/reservations/{}/refund", string(&paid["id"]));
    let refund = string(&dev.post(&path, &admin, &json!({})).await["refunds"][0]["id"]);
    dev.post(&format!("/v1/admin/refunds/{refund}/settle"), &admin, &json!({}))
        .await;

    let ledger = entries_since(&dev, &paid, 2).await;
    assert_eq!(ledger["entries"][1]["reservation"], paid["id"]);
    assert_eq!(
        ["payments", "refunds", "net"].map(|sum| &ledger["totals"][0][sum]),
        [1000, 1000, 0]
    );

    assert_eq!(
        dev.run(&["catch-up"]).ok(),
        "Caught up, and went through 1 reservation.\n"
    );
    assert_eq!(entries_since(&dev, &paid, 2).await, ledger);
}
