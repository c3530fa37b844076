use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::mock::{Mock, Reply};
use crate::support::{Dev, Files, goods, string, train};

#[tokio::test]
async fn exactly_the_stock_is_won_and_the_audit_passes() {
    let dev = Dev::start();
    dev.create("teapot", &goods(10));
    let report = dev
        .run(&["rush", "teapot", "--buyers", "40", "--concurrency", "8", "--json"])
        .json();
    assert_eq!(
        [&report["won"], &report["refused"], &report["failed"]],
        [&json!(10), &json!({"sold_out": 30}), &json!(0)]
    );
    assert!(
        report["latency_ms"]["p99"].is_f64() && report["buyers_per_second"].is_f64(),
        "{report}"
    );
    let again = dev.run(&["rush", "teapot", "--buyers", "3"]).ok();
    assert!(
        again.starts_with("3 buyers rushed teapot") && again.contains("sold_out") && again.contains("p99"),
        "{again}"
    );
    dev.await_orders("teapot", 10).await;
    dev.run(&["audit", "teapot"]).ok();
}

#[tokio::test]
async fn buyers_spread_over_the_classes_and_the_journeys_on_offer_with_passengers() {
    let dev = Dev::start();
    let mut sale = train(100);
    sale["real_name"] = json!(true);
    sale["stops"][0] = json!({"name": "Left already", "departs_at": "2020-06-05T10:00:00+02:00"});
    sale["stops"][2]["board"] = json!(false);
    let first = json!({"id": "first", "carriages": [{"name": "2", "seats": 100}], "leg_fares": [1, 2, 3]});
    sale["classes"].as_array_mut().unwrap().push(first);
    dev.create("coast", &sale);
    let report = dev
        .run(&[
            "rush",
            "coast",
            "--buyers",
            "30",
            "--quantity",
            "2",
            "--seed",
            "1",
            "--json",
        ])
        .json();
    assert_eq!(report["won"], 30, "{report}");

    let orders = dev.await_orders("coast", 30).await;
    let wish = |order: &Value| {
        format!(
            "{} {}-{}",
            string(&order["class"]),
            order["from"]["index"],
            order["to"]["index"]
        )
    };
    let expected = ["first 1-2", "first 1-3", "second 1-2", "second 1-3"].map(String::from);
    assert_eq!(orders.iter().map(wish).collect::<HashSet<_>>(), expected.into());
    assert!(
        orders
            .iter()
            .all(|order| order["items"][1]["passenger"]["document"].is_string())
    );
}

#[test]
fn buyers_solve_the_challenge_and_wait_for_the_opening_and_their_turn() {
    let dev = Dev::start();
    let mut sale = goods(10);
    sale["opens_at"] = json!((Timestamp::now() + SignedDuration::from_secs(2)).to_string());
    sale["spread_seconds"] = json!(2);
    sale["challenge"] = json!("altcha");
    sale["challenge_difficulty"] = json!(1);
    dev.create("teapot", &sale);
    assert_eq!(
        dev.run(&["rush", "teapot", "--buyers", "4", "--concurrency", "2", "--json"])
            .json()["won"],
        4
    );
}

#[test]
fn buyers_do_not_wait_longer_than_they_were_told() {
    let dev = Dev::start();
    let mut sale = goods(10);
    sale["opens_at"] = json!((Timestamp::now() + SignedDuration::from_hours(1)).to_string());
    dev.create("teapot", &sale);
    let report = dev
        .run(&["rush", "teapot", "--buyers", "3", "--max-wait", "60", "--json"])
        .json();
    assert_eq!(
        [&report["refused"], &report["latency_ms"]],
        [&json!({"not_open": 3}), &Value::Null]
    );
}

#[tokio::test]
async fn buyers_come_from_a_file_of_tokens() {
    let dev = Dev::start();
    dev.create("teapot", &goods(10));
    let tokens = format!(
        "\u{feff}{}\r\n\r\n{}\r\n",
        dev.token("one").await,
        dev.token("two").await
    );
    let file = dev.files.write("tokens.txt", &tokens);
    dev.run(&["rush", "teapot", "--tokens", &file, "--buyers", "3"])
        .fails(1, "2 tokens, too few for 3");
    assert_eq!(
        dev.run(&["rush", "teapot", "--tokens", &file, "--json"]).json()["won"],
        2
    );
    let buyers: HashSet<_> = dev
        .await_orders("teapot", 2)
        .await
        .iter()
        .map(|order| string(&order["buyer"]))
        .collect();
    assert_eq!(buyers, ["one", "two"].map(String::from).into());

    let file = dev.files.write("tokens.txt", tokens + "expired");
    let report = dev
        .run(&["rush", "teapot", "--tokens", &file])
        .fails(1, "1 of 3 buyers failed");
    assert!(report.contains("limit_reached"), "{report}");
}

#[test]
fn a_busy_or_lost_answer_is_repeated_with_the_same_key() {
    let mock = Mock::start(|request, earlier| match (request.path.as_str(), earlier) {
        ("/v1/sales/a/sell/pass", 0) => Reply::Later(503, "busy", 0),
        ("/v1/sales/a/sell/pass", 1) => Reply::HangUp,
        ("/v1/sales/a/sell/pass", _) => Reply::Json(202, json!({})),
        ("/v1/sales/a", _) => Reply::Json(200, goods(1)),
        ("/dev/tokens", _) => Reply::Json(404, json!({})),
        _ => Reply::Json(
            200,
            json!({"now": Timestamp::now().to_string(), "url": "/v1/sales/a/sell/pass"}),
        ),
    });
    mock.run(&["rush", "a"]).fails(1, "pass --tokens");
    let files = Files::new();
    let report = mock
        .run(&["rush", "a", "--tokens", &files.write("tokens.txt", "token"), "--json"])
        .json();
    assert_eq!([&report["won"], &report["repeats"]], [1, 2]);
    let keys: Vec<_> = mock
        .seen()
        .into_iter()
        .filter_map(|mut seen| seen.headers.remove("idempotency-key"))
        .collect();
    assert_eq!(keys, [keys[0].as_str(); 3]);
}

#[tokio::test]
async fn losers_join_the_list_and_the_sale_shows_their_demand() {
    let dev = Dev::start();
    let mut sale = goods(4);
    sale["limit_per_buyer"] = json!(2);
    dev.create("plain", &sale);
    dev.run(&["rush", "plain", "--wait"]).fails(1, "has no waiting list");

    sale["waitlist"] = json!(true);
    dev.create("teapot", &sale);
    assert!(dev.run(&["sale", "show", "teapot"]).ok().contains("Nobody is waiting."));
    let report = dev
        .run(&["rush", "teapot", "--buyers", "9", "--quantity", "2", "--wait", "--json"])
        .json();
    assert_eq!(
        [&report["won"], &report["waiting"], &report["refused"]],
        [&json!(2), &json!(7), &json!({})]
    );

    let shown = dev.run(&["sale", "show", "teapot"]).ok();
    let demand: Vec<&str> = shown.lines().last().unwrap().split_whitespace().skip(1).collect();
    assert_eq!(demand, ["7", "14"], "{shown}");
}
