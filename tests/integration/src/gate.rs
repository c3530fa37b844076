//! Promise 9: a ticket is admitted once.

use berth_runtime::Function;
use berth_sim::START;
use data_encoding::BASE64URL_NOPAD;
use futures_util::future::join_all;

use crate::{office::edit, shop::*};

const CHECK_IN: &str = "POST /v1/admin/sales/s/check-ins";

pub(crate) async fn scan(shop: &Shop, ticket: &Value) -> Value {
    ok(shop.insist("inspector", CHECK_IN, &json!({"ticket": ticket})).await)["result"].clone()
}

#[tokio::test(start_paused = true)]
async fn a_conductor_sees_the_journey_and_the_seat_of_a_valid_ticket_and_no_name() {
    let shop = Shop::selling(train(1, 4, 3, NONE)).await;
    let wish = json!({"from": 1, "to": 2, "passengers": [{"name": "Ann Example"}]});
    let paid = shop.ticketed("ann", wish).await;
    let body = json!({"ticket": paid["items"][0]["ticket"]});

    let answer = ok(shop.insist("inspector", CHECK_IN, &body).await);
    assert_eq!(answer["valid_for"]["segment"], paid["segments"][0]);
    assert_eq!(answer["valid_for"]["seat"], text(&paid["items"][0]["seat"]));
    assert!(!answer.to_string().contains("Ann Example"));

    ok(shop.act(OPERATOR, &paid, "refund", json!({})).await);
    assert!(ok(shop.insist("inspector", CHECK_IN, &body).await)["valid_for"].is_null());
}

#[tokio::test(start_paused = true)]
async fn of_many_gates_one_admits_and_its_repeat_says_so_again() {
    let shop = Shop::selling(train(1, 4, 1, NONE)).await;
    let paid = shop.ticketed("ann", json!({"quantity": 2})).await;
    let body = json!({"ticket": paid["items"][1]["ticket"]});
    let at_gate = async |gate: usize| ok(shop.ask_as("inspector", &gate.to_string(), CHECK_IN, &body).await);

    let first = join_all((0..8).map(at_gate)).await;
    assert_eq!(first.iter().filter(|answer| answer["result"] == "admitted").count(), 1);
    assert!(
        first
            .iter()
            .all(|answer| answer["item"] == 1 && answer["used_at"] == first[0]["used_at"])
    );
    assert_eq!(join_all((0..8).map(at_gate)).await, first);

    assert_eq!(
        shop.act("ann", &paid, "refund", json!({})).await.outcome(),
        "not_refundable"
    );
    ok(shop.act("ann", &paid, "refund", json!({"items": [0]})).await);
    ok(shop.act(OPERATOR, &paid, "refund", json!({})).await);
    assert_eq!(
        [
            scan(&shop, &paid["items"][0]["ticket"]).await,
            scan(&shop, &body["ticket"]).await
        ],
        ["revoked"; 2]
    );
    assert_eq!(
        shop.story(&paid)
            .await
            .iter()
            .filter(|kind| *kind == "reservation.checked_in")
            .count(),
        1
    );
}

#[tokio::test(start_paused = true)]
async fn a_refund_and_a_scan_that_race_have_one_winner() {
    let shop = Shop::selling(train(1, 4, 1, NONE)).await;
    let paid = shop.ticketed("ann", json!({})).await;
    let gate = shop.cloud.gate(Function::Payment, "TransactWriteItems");
    let (refund, scanned) = tokio::join!(shop.act("ann", &paid, "refund", json!({})), async {
        let _gate = gate.reached().await;
        scan(&shop, &paid["items"][0]["ticket"]).await
    });
    assert_eq!((refund.outcome(), text(&scanned)), ("not_refundable", "admitted"));

    let paid = shop.ticketed("bo", json!({})).await;
    let gate = shop.cloud.gate(Function::Admin, "PutItem");
    let (scanned, refund) = tokio::join!(scan(&shop, &paid["items"][0]["ticket"]), async {
        let _gate = gate.reached().await;
        shop.act("bo", &paid, "refund", json!({})).await
    });
    assert_eq!((refund.outcome(), text(&scanned)), ("ok", "revoked"));
}

#[tokio::test(start_paused = true)]
async fn offline_scans_enter_the_history_once_each_in_any_order() {
    let shop = Shop::selling(train(1, 4, 1, NONE)).await;
    let paid = shop.ticketed("ann", json!({})).await;
    wait(100).await;
    let upload = async |second: i32| {
        let body = json!({"ticket": paid["items"][0]["ticket"], "at": START.plus_seconds(second)});
        shop.ask("inspector", CHECK_IN, &body).await
    };
    for (second, result) in [
        (50, "admitted"),
        (20, "already_used"),
        (50, "admitted"),
        (20, "already_used"),
    ] {
        assert_eq!(ok(upload(second).await)["result"], result);
    }
    ok(shop.act(OPERATOR, &paid, "refund", json!({})).await);
    assert_eq!(ok(upload(90).await)["result"], "revoked");
    assert_eq!(upload(86_400).await.body["field"], "at");

    let after = shop.read(&paid).await;
    let steps = each(&after["history"], "event");
    assert_eq!(
        steps.as_array().unwrap()[3..],
        ["checked_in", "scan_refused", "refunded", "scan_refused"]
    );
    assert_eq!(
        (&after["state"], &after["items"][0]["used_at"]),
        (&json!("refunded"), &json!(START.plus_seconds(20)))
    );
}

#[tokio::test(start_paused = true)]
async fn a_replaced_ticket_is_revoked_and_its_successor_used_if_it_was() {
    let shop = Shop::selling(train(1, 4, 1, NONE)).await;
    let paid = shop.ticketed("ann", json!({})).await;
    let old = &paid["items"][0]["ticket"];
    assert_eq!(scan(&shop, old).await, "admitted");
    let renamed = ok(edit(&shop, &paid, json!({"passengers": [{"name": "Bo"}]})).await);
    assert_eq!(
        [
            scan(&shop, old).await,
            scan(&shop, &renamed["items"][0]["ticket"]).await
        ],
        ["revoked", "already_used"]
    );
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_sale_admits_nobody_even_before_its_job_has_come() {
    let shop = Shop::selling(train(1, 4, 1, NONE)).await;
    let paid = shop.ticketed("ann", json!({})).await;
    shop.weather.set(Fault::MessageDropped, 1.0);
    ok(shop.ask(OPERATOR, "POST /v1/admin/sales/s/cancel", NONE).await);
    wait(1).await;
    assert_eq!(scan(&shop, &paid["items"][0]["ticket"]).await, "revoked");
}

#[tokio::test(start_paused = true)]
async fn only_a_ticket_that_berth_signed_counts_as_signed() {
    let shop = Shop::selling(train(1, 4, 2, NONE)).await;
    shop.sweep_after(1).await;
    let plain = shop.ticketed("ann", json!({"from": 1})).await;
    assert_eq!(plain["items"][0].get("signed_ticket"), None);
    shop.patch(json!({"signed_tickets": true})).await;

    let item = &shop.list("ann", "/v1/reservations").await[0]["items"][0];
    let [header, claims, signature] = text(&item["signed_ticket"]).split('.').collect::<Vec<_>>()[..] else {
        panic!("{item}")
    };
    let said: Value = serde_json::from_slice(&BASE64URL_NOPAD.decode(claims.as_bytes()).unwrap()).unwrap();
    let expected = json!({"ticket": item["ticket"], "sale": "s", "class": "second", "from": 1, "to": 2, "carriage": "1", "seat": item["seat"]});
    assert_eq!(said, expected);

    let encoded = |json: Value| BASE64URL_NOPAD.encode(json.to_string().as_bytes());
    let longer = encoded(berth_sim::sales::with(said, &json!({"from": 0})));
    let unsigned = encoded(json!({"alg": "none"}));
    for forged in [
        format!("{header}.{longer}.{signature}"),
        format!("{unsigned}.{claims}."),
        "A".repeat(26),
        "\u{0}é".to_owned(),
    ] {
        assert_eq!(scan(&shop, &json!(forged)).await, "unknown", "{forged}");
    }
    shop.define("t", goods(1, NONE)).await;
    let elsewhere = shop
        .ask(
            "inspector",
            "POST /v1/admin/sales/t/check-ins",
            &json!({"ticket": item["signed_ticket"]}),
        )
        .await;
    assert_eq!(
        [&ok(elsewhere)["result"], &scan(&shop, &item["signed_ticket"]).await],
        ["wrong_sale", "admitted"]
    );
}

#[tokio::test(start_paused = true)]
async fn the_list_has_every_ticket_once_in_pages_of_any_size() {
    let shop = Shop::selling(train(2, 40, 1, NONE)).await;
    shop.win("unpaid", json!({})).await;
    for number in 0..20 {
        let paid = shop.ticketed(&number.to_string(), json!({"quantity": 3})).await;
        ok(shop.act(OPERATOR, &paid, "refund", json!({"items": [1]})).await);
    }
    let whole = shop.list("inspector", "/v1/admin/sales/s/tickets").await;
    let valid = whole
        .as_array()
        .unwrap()
        .iter()
        .filter(|ticket| ticket["valid"] == true);
    assert_eq!((whole.as_array().unwrap().len(), valid.count()), (60, 40));
    for limit in [1, 2, 7] {
        let target = format!("/v1/admin/sales/s/tickets?limit={limit}");
        assert_eq!(shop.list("inspector", &target).await, whole);
        assert_eq!(
            ok(shop.ask("inspector", &format!("GET {target}"), NONE).await)["items"]
                .as_array()
                .unwrap()
                .len(),
            limit
        );
    }
}
