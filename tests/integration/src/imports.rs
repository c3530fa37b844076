//! The record that an importer keeps with each sale.

use crate::shop::*;

fn imported(record: Value) -> Value {
    train(1, 4, 1, &json!({"last_import": record}))
}

async fn import_of(shop: &Shop, sale: &str) -> Value {
    ok(shop
        .ask(OPERATOR, &format!("GET /v1/admin/sales/{sale}/import"), NONE)
        .await)
}

#[tokio::test(start_paused = true)]
async fn a_record_is_private_and_no_part_of_the_definition() {
    let shop = Shop::selling(imported(json!({"trip": "1"}))).await;
    for again in [train(1, 4, 1, NONE), imported(json!({"trip": "2"}))] {
        let answer = shop.ask(OPERATOR, "PUT /v1/admin/sales/s", &again).await;
        assert_eq!((answer.status, answer.body.get("last_import")), (200, None));
    }
    assert_eq!(ok(shop.ask("", "GET /v1/sales/s", NONE).await).get("last_import"), None);
    assert_eq!(import_of(&shop, "s").await["last_import"], json!({"trip": "1"}));
}

#[tokio::test(start_paused = true)]
async fn a_patch_replaces_the_record_and_that_alone_makes_no_revision() {
    let shop = Shop::selling(imported(json!({"edition": 1}))).await;
    let first = import_of(&shop, "s").await["first"].clone();
    shop.patch(json!({"last_import": {"edition": 2}, "revision": 0})).await;
    assert_eq!(import_of(&shop, "s").await["last_import"]["edition"], 2);
    shop.patch(json!({"last_import": {"edition": 3}, "name": "Renamed", "revision": 0}))
        .await;

    let stale = json!({"last_import": {"edition": 4}, "revision": 0});
    assert_eq!(
        shop.ask(OPERATOR, "PATCH /v1/admin/sales/s", &stale).await.outcome(),
        "changed"
    );
    shop.patch(json!({"last_import": {"edition": 3}, "revision": 0})).await;
    assert_eq!(
        import_of(&shop, "s").await,
        json!({"sale": "s", "revision": 1, "cancelled": false, "last_import": {"edition": 3}, "first": first})
    );
    let (events, _) = shop.feed_after("").await;
    assert_eq!(events.len(), 2, "one creation and one change");
}

#[tokio::test(start_paused = true)]
async fn the_list_has_every_sale_with_the_prefix_and_a_deleted_one_leaves_no_record() {
    let shop = Shop::selling(imported(json!({}))).await;
    for id in ["f-1", "f-2", "f-3"] {
        shop.define(id, imported(json!({"trip": id}))).await;
    }
    shop.define("f-4", train(1, 4, 1, NONE)).await;
    shop.run_job("POST /v1/admin/sales/f-2/cancel").await;
    shop.run_job("POST /v1/admin/sales/f-3/cancel").await;
    shop.run_job("DELETE /v1/admin/sales/f-3").await;

    let rows = shop.list(OPERATOR, "/v1/admin/imports?prefix=f-&limit=2").await;
    assert_eq!(each(&rows, "sale"), json!(["f-1", "f-2", "f-4"]));
    assert_eq!(each(&rows, "cancelled"), json!([false, true, false]));
    assert_eq!(
        each(&rows, "last_import"),
        json!([{"trip": "f-1"}, {"trip": "f-2"}, null])
    );
    assert_eq!(each(&each(&rows, "first"), "kind"), json!([null, null, "train"]));
    assert!(shop.items("import#f-3", "").is_empty());
}

#[tokio::test(start_paused = true)]
async fn the_largest_records_are_stored_and_listed_in_pages_that_a_function_can_send() {
    let record = |bytes: usize| json!({"a": "x".repeat(bytes - r#"{"a":""}"#.len())});
    let shop = Shop::selling(train(1, 4, 1, NONE)).await;
    for number in 0..15 {
        shop.define(&format!("big-{number}"), imported(record(256 << 10))).await;
    }
    let page = ok(shop.ask(OPERATOR, "GET /v1/admin/imports?prefix=big", NONE).await);
    assert_eq!(page["items"].as_array().unwrap().len(), 12);
    let all = shop.list(OPERATOR, "/v1/admin/imports?prefix=big").await;
    assert_eq!(all.as_array().unwrap().len(), 15);

    let too_large = record((256 << 10) + 1);
    for (line, body) in [
        ("PUT /v1/admin/sales/t", imported(too_large.clone())),
        ("PATCH /v1/admin/sales/s", json!({"last_import": too_large})),
    ] {
        assert_eq!(shop.ask(OPERATOR, line, &body).await.body["field"], "last_import");
    }
}
