//! Documents and names as people type them.

use crate::{office::edit, shop::*, story::rider};

fn riding(document: &str) -> Value {
    json!({"passengers": [rider("Ann", document)]})
}

async fn real_name_train() -> Shop {
    Shop::selling(train(1, 8, 2, &json!({"real_name": true}))).await
}

#[tokio::test(start_paused = true)]
async fn punctuation_does_not_defeat_the_rule() {
    let shop = real_name_train().await;
    for (first, second) in [("123.456.789-09", "12345678909"), ("ab123456", "AB-123.456")] {
        shop.win("ann", riding(first)).await;
        assert_eq!(shop.buy("bo", riding(second)).await.outcome(), "passenger_conflict");
    }
    let pair = json!({"passengers": [rider("Ann", "X-1"), rider("Bo", "x1")]});
    assert_eq!(shop.buy("bo", pair).await.outcome(), "passenger_conflict");
}

#[tokio::test(start_paused = true)]
async fn a_name_or_document_that_shows_nothing_is_invalid() {
    let shop = real_name_train().await;
    for (name, document, field) in [("\u{200b}\u{3164}", "X1", "name"), ("Ann", "-.-", "document")] {
        let refusal = shop.buy("ann", json!({"passengers": [rider(name, document)]})).await;
        assert_eq!(refusal.body["field"], format!("passengers[0].{field}"));
    }
}

/// Puts the only passenger's journey under the hash of their document as it was typed, as formats 1 and 2 did.
fn store_as_typed(shop: &Shop) {
    let reservation = shop.items("buyer#", "reservation#").remove(0);
    let stored = text(&reservation["doc"]["S"]);
    let value_of = |field: &str| {
        stored
            .split(&format!(r#""{field}":""#))
            .nth(1)
            .unwrap()
            .split('"')
            .next()
            .unwrap()
    };
    let hash = value_of("hash");
    let typed = value_of("typed_hash");

    shop.rewrite("buyer#", "reservation#", &format!(r#","typed_hash":"{typed}""#), "");
    shop.rewrite("buyer#", "reservation#", hash, typed);
    let key = format!("passenger#{hash}");
    shop.change(&key, "", |item| item["pk"]["S"] = format!("passenger#{typed}").into());
    shop.delete(&key, "");
}

#[tokio::test(start_paused = true)]
async fn a_document_that_an_earlier_release_stored_conflicts_as_it_was_typed() {
    let shop = real_name_train().await;
    let old = shop.ticketed("ann", riding("AB-123.456")).await;
    store_as_typed(&shop);
    assert_eq!(
        shop.buy("bo", riding("ab-123.456")).await.outcome(),
        "passenger_conflict"
    );

    let other = shop.win("bo", riding("C1")).await;
    assert_eq!(
        edit(&shop, &other, riding("AB-123.456")).await.outcome(),
        "passenger_conflict"
    );
    let unchanged = ok(edit(&shop, &old, riding("AB-123.456")).await);
    assert_eq!(unchanged["items"][0]["ticket"], old["items"][0]["ticket"]);

    ok(shop.act("ann", &old, "refund", json!({})).await);
    shop.win("bo", riding("AB-123.456")).await;
}
