//! An erased buyer leaves seats and amounts, and nothing else.

use berth_runtime::Function;

use crate::{gate::scan, log::Log, office::edit, shop::*, story::rider};

const BUYER: &str = "sub-ysolde";
const PRIVATE: [&str; 11] = [
    BUYER, "Ysolde", "Quill", "Tristan", "7391", "6482", "quill@", "earlier@", "555 0199", "Tintagel", "loyalty",
];

pub(crate) async fn erase(shop: &Shop, buyer: &str) -> Value {
    let started = ok(shop
        .ask(OPERATOR, "POST /v1/admin/erasures", &json!({"buyer": buyer}))
        .await);
    wait(5).await;
    shop.job(&started).await
}

#[tokio::test(start_paused = true)]
async fn no_item_and_no_log_has_any_of_their_data_and_the_books_still_add_up() {
    let (log, _guard) = Log::start();
    let shop = Shop::selling(train(1, 4, 1, &json!({"real_name": true}))).await;
    let address = json!({"lines": ["1 Quill Lane"], "city": "Tintagel", "country": "GB"});
    let request = json!({
        "passengers": [rider("Ysolde Quill", "XQ-Z7391")],
        "contact": {"email": "earlier@example.com"},
        "metadata": {"loyalty": "gold"},
    });
    let given_up = shop.win(BUYER, request.clone()).await;
    ok(shop.act(BUYER, &given_up, "cancel", json!({})).await);
    let paid = shop.ticketed(BUYER, request).await;
    let contact = json!({"name": "Ysolde", "email": "quill@example.com", "phone": "555 0199", "address": address});
    let renamed = ok(edit(
        &shop,
        &paid,
        json!({"contact": contact, "passengers": [rider("Tristan", "XQ-Z6482")]}),
    )
    .await);
    assert_eq!(shop.found("quill@example.com").await, json!([paid["id"]]));
    assert_eq!(scan(&shop, &renamed["items"][0]["ticket"]).await, "admitted");
    assert_eq!(
        edit(&shop, &paid, json!({"contact": {"email": "Ysolde"}}))
            .await
            .outcome(),
        "invalid"
    );

    wait(2 * 86_400).await;
    let money = shop.audit().await["money"].clone();
    let job = erase(&shop, BUYER).await;
    assert_eq!((&job["done"], &job["failed"]), (&json!(2), &json!([])));

    // Digits could turn up in a hash or a time by chance, so a document's tail is looked for as it is stored.
    let dump = json!(shop.cloud.scan()).to_string();
    for value in PRIVATE.map(|value| {
        if value.len() == 4 {
            format!("\"{value}\\")
        } else {
            value.to_owned()
        }
    }) {
        assert!(!dump.contains(&value) && !log.text().contains(&value), "{value}");
    }
    assert!(log.text().contains("order written"));
    assert_eq!(
        (shop.items("passenger#", ""), shop.items("lookup#email#", "")),
        (vec![], vec![])
    );

    let kept = shop.read(&paid).await;
    assert_eq!(
        json!([kept["buyer"], kept["amount"], kept["items"][0]["seat"]]),
        json!(["erased", 999, paid["items"][0]["seat"]])
    );
    assert_eq!(
        [
            shop.found(BUYER).await,
            shop.found("erased").await,
            shop.list(BUYER, "/v1/reservations").await
        ],
        [json!([]), json!([]), json!([])]
    );
    assert_eq!(
        edit(&shop, &paid, json!({"contact": contact})).await.outcome(),
        "wrong_state"
    );
    assert_eq!(shop.audit().await["money"], money);
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn what_is_still_needed_is_left_and_named() {
    let shop = Shop::selling(train(1, 8, 1, NONE)).await;
    let expired = shop.win(BUYER, json!({})).await;
    shop.sweep_after(1800).await;
    let needed = [
        shop.win(BUYER, json!({})).await,
        shop.ticketed(BUYER, json!({})).await,
        shop.ticketed(BUYER, json!({})).await,
    ];
    ok(shop.act(BUYER, &needed[2], "refund", json!({})).await);

    let job = erase(&shop, BUYER).await;
    assert_eq!(
        (&job["done"], each(&job["failed"], "code")),
        (&json!(1), json!(["in_use", "in_use", "in_use"]))
    );
    assert!(
        needed
            .iter()
            .all(|won| job["failed"].to_string().contains(text(&won["id"])))
    );

    let paid_late = shop.pay(&expired, "late").await;
    assert_eq!(each(&paid_late["refunds"], "reason"), json!(["late_payment"]));
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn an_order_that_is_still_queued_does_not_bring_the_buyer_back() {
    let shop = Shop::selling(goods(1, &json!({"classes": [{"id": "gift", "stock": 1, "price": 0}]}))).await;
    shop.weather.set(Fault::SendFailed, 1.0);
    shop.win(BUYER, json!({"contact": {"email": "quill@example.com"}}))
        .await;
    shop.weather.calm();
    assert_eq!(erase(&shop, BUYER).await["done"], 1);
    shop.sweep_after(60).await;
    assert!(!json!(shop.cloud.scan()).to_string().contains(BUYER));
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn a_late_payment_in_the_middle_of_an_erasure_holds_its_passengers_time() {
    let shop = Shop::selling(train(1, 4, 1, &json!({"real_name": true}))).await;
    let request = json!({"passengers": [rider("Ysolde Quill", "XQ-Z7391")]});
    let won = shop.win(BUYER, request.clone()).await;
    shop.sweep_after(1801).await;

    // Only the last step, which also writes the order, is a transaction.
    let gate = shop.cloud.gate(Function::Sweeper, "TransactWriteItems");
    let paying = async {
        let _erasing = gate.reached().await;
        shop.pay(&won, "late").await
    };
    let (job, paid) = tokio::join!(erase(&shop, BUYER), paying);

    assert_eq!(json!([paid["state"], job["done"]]), json!(["confirmed", 0]));
    assert_eq!(shop.buy("bo", request).await.outcome(), "passenger_conflict");
    shop.assert_sound().await;
}
