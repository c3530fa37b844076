//! Cancelling, deleting and pruning.

use serde_json::{Value, json};

use crate::mock::{Mock, Reply, page};
use crate::support::{Dev, eventually, goods, train, with};

fn ids(dev: &Dev) -> Value {
    let sales = dev.sale("list --json").json();
    sales
        .as_array()
        .unwrap()
        .iter()
        .map(|sale| sale["id"].clone())
        .collect()
}

/// It leaves at 10:00 and arrives at 13:00.
fn train_on(day: &str) -> Value {
    serde_json::from_str(&train(4).to_string().replace("2090-06-05", day)).unwrap()
}

#[tokio::test]
async fn cancelling_says_what_it_will_touch_and_needs_a_yes() {
    let dev = Dev::start();
    dev.create("coast", &train(4));
    let paid = dev.buy("coast", "ann", &json!({"quantity": 2})).await;
    let held = dev.win("coast", "bo", &json!({})).await;
    dev.await_orders("coast", 2).await;

    let unasked = dev.sale("cancel coast");
    assert!(
        unasked.err.contains("ends 1 hold, and refunds 2 tickets for 12.00 EUR"),
        "{unasked:?}"
    );
    assert_eq!(unasked.fails(1, "pass --yes"), "");
    assert_eq!(dev.current("coast")["state"], "open");

    let job = dev.sale("cancel coast --reason Snow --yes --json").json();
    assert_eq!(dev.read(&paid).await["state"], "refunded");
    assert_eq!(dev.read(&held).await["state"], "cancelled");
    assert_eq!(dev.current("coast")["cancel_reason"], "Snow");
    assert_eq!(dev.sale("cancel coast --yes --json").json(), job);
    dev.sale("delete coast --yes").fails(1, "409 in_use");
    dev.run(&["audit", "coast"]).ok();
}

#[tokio::test]
async fn deleting_needs_a_yes_and_a_sale_that_is_over() {
    let dev = Dev::start();
    dev.create("teapot", &goods(3));
    dev.win("teapot", "ann", &json!({})).await;
    dev.await_orders("teapot", 1).await;
    dev.sale("delete teapot --yes").fails(1, "cancel it first");
    dev.sale("cancel teapot --yes").ok();

    let unasked = dev.sale("delete teapot");
    assert!(unasked.err.contains("which is cancelled, with 1 order"), "{unasked:?}");
    unasked.fails(1, "pass --yes");
    assert_eq!(ids(&dev), json!(["teapot"]));

    for _ in 0..2 {
        assert_eq!(
            dev.sale("delete teapot --yes").ok(),
            "Deleted teapot, with 1 reservation.\n"
        );
    }
    dev.sale("show teapot").fails(1, "not_found");
}

#[tokio::test]
async fn pruning_takes_what_ended_before_the_date_and_goes_on_past_what_is_in_use() {
    let dev = Dev::start();
    dev.create("ran", &train_on("2021-03-01"));
    dev.create("ran-later", &train_on("2021-03-02"));
    dev.create(
        "closed",
        &with(goods(1), json!({"closes_at": "2021-03-01T23:59:00-08:00"})),
    );
    dev.create("open", &goods(1));
    dev.create("upcoming", &with(train(4), json!({"opens_at": "2089-01-01T00:00:00Z"})));
    for id in ["called-off", "owing"] {
        dev.create(id, &train(4));
    }
    dev.buy("owing", "ann", &json!({})).await;
    for id in ["called-off", "owing"] {
        dev.sale(&format!("cancel {id} --yes")).ok();
    }

    assert_eq!(
        dev.sale("prune --before 2021-03-02 --dry-run --json").json()["sales"],
        json!(["closed", "ran"])
    );
    let unasked = dev.sale("prune --before 2021-03-02");
    assert!(
        unasked.err.contains("deletes 2 sales") && unasked.err.contains("ran (Coast)"),
        "{unasked:?}"
    );
    unasked.fails(1, "pass --yes");

    let report = dev.sale("prune --before 2099-01-01 --yes").ok();
    assert!(
        report.starts_with("Kept owing: ") && report.ends_with("4 deleted, 1 in use, 0 failed.\n"),
        "{report}"
    );
    eventually(async || (ids(&dev) == json!(["open", "owing", "upcoming"])).then_some(())).await;
}

fn job(state: &str, failed: Value, more_failed: u32) -> Reply {
    Reply::Json(
        200,
        json!({"id": "j", "kind": "k", "state": state, "done": 7, "failed": failed, "more_failed": more_failed}),
    )
}

#[test]
fn a_job_is_waited_for_and_its_failures_are_printed() {
    let mock = Mock::start(|request, earlier| match (request.path.as_str(), earlier) {
        ("/v1/admin/jobs/j", 1) => Reply::Later(503, "busy", 0),
        ("/v1/admin/jobs/j", 2) => job("done", json!([{"reservation": "r1", "code": "internal"}]), 3),
        _ => job("running", json!([]), 0),
    });
    let report = mock
        .run(&["sale", "cancel", "a", "--yes", "--token", "t"])
        .fails(1, "4 reservations could not");
    assert!(
        report.ends_with("  failed (internal): r1\n  failed: and 3 more\n"),
        "{report}"
    );
}

#[test]
fn a_prune_that_fails_on_one_sale_deletes_the_rest_and_exits_with_1() {
    let closed = |id| json!({"id": id, "state": "closed", "closes_at": "2021-01-01T00:00:00Z"});
    let mock = Mock::start(move |request, _| match request.path.as_str() {
        "/v1/admin/sales" => page(
            json!([closed("a"), {"id": "b", "state": "unreadable"}, closed("c")]),
            None,
        ),
        "/v1/admin/sales/a" => Reply::Json(500, json!({"code": "internal"})),
        _ => job("done", json!([]), 0),
    });
    let finished = mock.run(&[
        "sale",
        "prune",
        "--before",
        "2022-01-01",
        "--yes",
        "--json",
        "--token",
        "t",
    ]);
    assert!(finished.err.contains("b cannot be read"), "{finished:?}");
    let summary: Value = serde_json::from_str(&finished.fails(1, "1 sale could not be deleted")).unwrap();
    assert_eq!(summary["deleted"], json!(["c"]));
    assert_eq!(summary["failed"][0]["sale"], "a");
}
