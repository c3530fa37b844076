//! The audit on deliberately damaged data, and on a sale in full swing.

use data_encoding::BASE64;

use crate::shop::*;

/// One seat with a paid first leg and a held second one, which has been found full.
async fn sound() -> Shop {
    let shop = Shop::selling(train(1, 1, 2, NONE)).await;
    shop.pay(&shop.win("ann", json!({"to": 1})).await, "p").await;
    shop.win("bo", json!({"from": 1})).await;
    shop.buy("cy", json!({})).await;
    shop.assert_sound().await;
    shop
}

fn rewrite(shop: &Shop, from: &str, to: &str) {
    shop.rewrite("buyer#", "reservation#", from, to);
}

async fn broken_rules(shop: &Shop) -> String {
    let report = shop.audit().await;
    let mut rules: Vec<_> = report["damage"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| text(&finding["rule"]))
        .collect();
    assert_eq!(report["ok"], rules.is_empty());
    rules.sort_unstable();
    rules.dedup();
    rules.join(" ")
}

#[tokio::test(start_paused = true)]
async fn each_kind_of_damage_is_named() {
    type Damage = fn(&Shop);
    let cases: [(&str, Damage); 10] = [
        ("version", |shop| {
            shop.change("seats#", "", |seat| seat["version"]["N"] = "4".into())
        }),
        ("mask", |shop| {
            shop.change("seats#", "", |seat| {
                seat["mask"]["B"] = BASE64.encode(&7_u128.to_be_bytes()).into()
            })
        }),
        ("owners", |shop| {
            shop.change("seats#", "", |seat| seat["owners"]["B"] = "".into())
        }),
        ("directory mask owners version", |shop| shop.delete("seats#", "")),
        ("double_sale mask owners", |shop| {
            rewrite(shop, "\"span\":[1,2]", "\"span\":[0,1]")
        }),
        ("count", |shop| {
            shop.change("buyer#", "count#", |count| count["items"]["N"] = "2".into())
        }),
        ("order", |shop| shop.delete("orders#", "")),
        ("ledger mask order owners version", |shop| {
            shop.delete("buyer#", "reservation#")
        }),
        ("ledger money", |shop| {
            rewrite(shop, "\"amount\":999,\"currency\"", "\"amount\":1000,\"currency\"")
        }),
        ("expiry", |shop| {
            rewrite(shop, "\"expires_at\":\"2030", "\"expires_at\":\"2029")
        }),
    ];
    for (rules, damage) in cases {
        let shop = sound().await;
        damage(&shop);
        assert_eq!(broken_rules(&shop).await, rules);
    }
}

#[tokio::test(start_paused = true)]
async fn a_finding_says_which_seat() {
    let shop = sound().await;
    shop.change("seats#", "", |seat| seat["version"]["N"] = "4".into());
    let finding =
        json!({"rule": "version", "subject": "second seat 1/1A", "detail": "it is at version 4 after 2 changes"});
    assert_eq!(shop.audit().await["damage"], json!([finding]));
}

#[tokio::test(start_paused = true)]
async fn a_queued_order_is_in_flight_until_it_is_overdue() {
    let shop = Shop::undelivered(goods(1, NONE)).await;
    shop.win("ann", json!({})).await;
    let report = shop.audit().await;
    assert_eq!(
        (&report["ok"], each(&report["in_flight"], "rule")),
        (&json!(true), json!(["order"]))
    );
    wait(301).await;
    assert_eq!(broken_rules(&shop).await, "order");
}

#[tokio::test(start_paused = true)]
async fn a_sale_in_full_swing_shows_no_damage() {
    let shop = Shop::selling(train(1, 2, 2, NONE)).await;
    let churn = async {
        for round in 0..40 {
            let won = shop.win("ann", json!({"from": round % 2})).await;
            tokio::time::sleep(std::time::Duration::from_millis(40)).await;
            ok(shop.act("ann", &won, "cancel", json!({})).await);
        }
    };
    let audit = async {
        tokio::time::sleep(std::time::Duration::from_millis(100)).await;
        shop.audit().await
    };
    let ((), report) = tokio::join!(churn, audit);
    assert_eq!(report["damage"], json!([]));
    assert_ne!(
        report["in_flight"],
        json!([]),
        "the passes did see items change under them"
    );
}

/// Two tickets, and a third that was refunded and is still owed.
async fn paid_and_owing() -> (Shop, Value) {
    let shop = Shop::selling(train(1, 4, 1, NONE)).await;
    let seats = ["1A", "1B", "1C"].map(|seat| json!({"carriage": "1", "seat": seat}));
    let won = shop.win("ann", json!({"seats": seats})).await;
    shop.pay(&won, "p").await;
    ok(shop.act("ann", &won, "refund", json!({"items": [2]})).await);
    shop.assert_sound().await;
    let paid = shop.read(&won).await;
    (shop, paid)
}

#[tokio::test(start_paused = true)]
async fn damage_to_orders_owed_refunds_and_tickets_is_named() {
    type Damage = fn(&Shop, &Value);
    let cases: [(&str, &str, Damage); 9] = [
        ("order", "does not belong there", |shop, _| {
            shop.change("orders#", "", |order| {
                order["pk"]["S"] = if order["pk"]["S"] == "orders#s#0" {
                    "orders#s#1"
                } else {
                    "orders#s#0"
                }
                .into();
            });
        }),
        ("order", "says 1 EUR", |shop, _| {
            shop.rewrite("orders#", "", "2997", "1")
        }),
        ("order", "of eve", |shop, _| {
            shop.rewrite("orders#", "", "\"ann\"", "\"eve\"")
        }),
        ("refund", "says 999999 EUR", |shop, _| {
            shop.rewrite("refunds#", "", "999", "999999")
        }),
        ("refund", "missing from the list", |shop, _| shop.delete("refunds#", "")),
        ("refund", "which is not owed", |shop, _| {
            rewrite(shop, "\"due\"", "\"done\"")
        }),
        ("ticket", "same code", |shop, paid| {
            rewrite(
                shop,
                text(&paid["items"][0]["ticket"]),
                text(&paid["items"][1]["ticket"]),
            );
        }),
        ("label", "its ticket says seat 1/1D", |shop, _| {
            rewrite(shop, "\"1A\"]", "\"1D\"]")
        }),
        ("unreadable", "is unreadable", |shop, _| {
            shop.rewrite("refunds#", "", "{", "[")
        }),
    ];
    for (rule, words, damage) in cases {
        let (shop, paid) = paid_and_owing().await;
        damage(&shop, &paid);
        let report = shop.audit().await;
        assert_eq!(
            (&report["ok"], &report["damage"][0]["rule"]),
            (&json!(false), &json!(rule)),
            "{report}"
        );
        assert!(text(&report["damage"][0]["detail"]).contains(words), "{report}");
        assert_eq!(
            shop.list(OPERATOR, "/v1/admin/sales/s/orders")
                .await
                .as_array()
                .unwrap()
                .len(),
            1
        );
    }
}

#[tokio::test(start_paused = true)]
async fn an_unreadable_reservation_is_named_once_and_the_rest_is_checked() {
    let shop = sound().await;
    rewrite(&shop, "\"buyer\":\"bo\"", "\"buyer\":");
    let report = shop.audit().await;
    assert_eq!(
        (each(&report["damage"], "rule"), &report["reservations"]),
        (json!(["unreadable"]), &json!(1))
    );
    assert!(
        text(&report["damage"][0]["subject"]).contains("reservation#"),
        "{report}"
    );
}
