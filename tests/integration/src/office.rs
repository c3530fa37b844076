//! The desk: contacts, look-ups, other passengers, and refunds of an amount.

use crate::{formats::open, shop::*, story::rider};

pub(crate) async fn edit(shop: &Shop, won: &Value, patch: Value) -> Answer {
    shop.insist(
        "clerk",
        &format!("PATCH /v1/admin/reservations/{}", text(&won["id"])),
        &patch,
    )
    .await
}

#[tokio::test(start_paused = true)]
async fn a_checkout_waits_for_what_the_sale_collects() {
    let shop = Shop::selling(goods(1, &json!({"collect": ["email", "phone"]}))).await;
    let url = shop.url("s", "ann").await;
    let body = json!({"contact": {"email": "ann@example.com"}, "metadata": {"cart": "7"}});
    let won = ok(shop.sell("ann", &url, &body, Some("k")).await);
    assert_eq!(
        shop.act("ann", &won, "checkout", json!({})).await.body["field"],
        "contact.phone"
    );

    let line = format!("PATCH /v1/reservations/{}", text(&won["id"]));
    let contact = json!({"contact": {"email": "ann@example.com", "phone": "+86 10 0000"}});
    assert_eq!(shop.ask("bo", &line, &contact).await.outcome(), "not_found");
    assert_eq!(
        shop.ask("ann", &line, &json!({"metadata": {}})).await.outcome(),
        "invalid"
    );
    for _ in 0..2 {
        assert_eq!(
            ok(shop.ask("ann", &line, &contact).await)["contact"],
            contact["contact"]
        );
    }
    ok(shop.act("ann", &won, "checkout", json!({})).await);
    assert_eq!(
        shop.ask("ann", &line, &json!({"contact": null})).await.body["field"],
        "contact.email"
    );

    assert_eq!(
        ok(shop.sell("ann", &url, &body, Some("k")).await)["metadata"],
        body["metadata"]
    );
    assert_eq!(
        shop.sell("ann", &url, &json!({}), Some("k")).await.outcome(),
        "key_reused"
    );
    assert_eq!(shop.story(&won).await, ["reservation.held", "reservation.changed"]);
}

#[tokio::test(start_paused = true)]
async fn a_booking_is_found_by_whatever_the_caller_has_and_by_nothing_that_it_no_longer_has() {
    let shop = Shop::selling(goods(2, &json!({"signed_tickets": true}))).await;
    shop.ticketed("other", json!({"contact": {"email": "other@example.com"}}))
        .await;
    let paid = shop
        .ticketed("ann", json!({"contact": {"email": "Ann@Example.com"}}))
        .await;
    let [id, reference] = ["id", "reference"].map(|field| text(&paid[field]));
    let [ticket, signed] = ["ticket", "signed_ticket"].map(|field| text(&paid["items"][0][field]));
    let misheard = format!("{} - {}", &reference[..4], &reference[4..])
        .replace('0', "O")
        .replace('M', "N")
        .to_lowercase();

    for query in [
        id,
        &misheard,
        &ticket.to_lowercase(),
        signed,
        "ann",
        " ann@example.COM",
        &format!("p-{id}"),
    ] {
        assert_eq!(shop.found(query).await, json!([id]), "{query}");
    }
    ok(edit(&shop, &paid, json!({"contact": {"email": "new@example.com"}})).await);
    assert_eq!(
        [shop.found("ann@example.com").await, shop.found("new@example.com").await],
        [json!([]), json!([id])]
    );
    assert_eq!(shop.items("lookup#email#", "").len(), 2);
}

#[tokio::test(start_paused = true)]
async fn all_who_share_a_handle_are_listed_once_in_pages_of_any_size() {
    let shop = Shop::selling(goods(40, &json!({"limit_per_buyer": 0}))).await;
    let mut wins = Vec::new();
    for number in 0..24 {
        let who = if number < 3 { "a@example.com" } else { "agent" };
        wins.push(shop.win(who, json!({"contact": {"email": "a@example.com"}})).await);
    }
    wait(1).await;
    for limit in [1, 5, 1000] {
        let found = shop
            .list(
                "clerk",
                &format!("/v1/admin/reservations?q=a@example.com&limit={limit}"),
            )
            .await;
        let found = each(&found, "id");
        assert_eq!(found.as_array().unwrap().len(), 24);
        assert!(wins.iter().all(|won| found.as_array().unwrap().contains(&won["id"])));
    }

    // Two ids with the same reference take about 2^18 tries to find, so the second entry is made by hand.
    let reference = text(&wins[0]["reference"]);
    let mut entry = shop.items(&format!("lookup#reference#{reference}"), "").remove(0);
    entry["sk"]["S"] = wins[1]["id"].clone();
    shop.put(&entry);
    let both = shop
        .list("clerk", &format!("/v1/admin/reservations?q={reference}&limit=1"))
        .await;
    assert_eq!(both.as_array().unwrap().len(), 2);
}

#[tokio::test(start_paused = true)]
async fn reservations_of_format_1_are_found_and_admitted_and_no_holder_is_turned_away_meanwhile() {
    let shop = open(1).await;
    let old = shop.list("party", "/v1/reservations").await[0].clone();
    let scan = json!({"ticket": old["items"][0]["ticket"]});
    assert_eq!(
        shop.ask("inspector", "POST /v1/admin/sales/s/check-ins", &scan)
            .await
            .outcome(),
        "busy"
    );

    shop.deliver();
    shop.sweep_after(1).await;
    for query in [&old["reference"], &scan["ticket"], &json!("twice")] {
        assert_eq!(shop.found(text(query)).await, json!([old["id"]]), "{query}");
    }
    assert_eq!(
        ok(shop.ask("inspector", "POST /v1/admin/sales/s/check-ins", &scan).await)["result"],
        "admitted"
    );
}

#[tokio::test(start_paused = true)]
async fn another_passenger_on_a_full_train_keeps_the_seat_and_gets_a_new_ticket_under_the_real_name_rule() {
    let shop = Shop::selling(train(1, 3, 1, &json!({"real_name": true}))).await;
    shop.win("other", json!({"passengers": [rider("Di", "D0000")]})).await;
    let paid = shop
        .ticketed(
            "ann",
            json!({"passengers": [rider("Ann", "A0000"), rider("Bo", "B0000")]}),
        )
        .await;
    let ann = &paid["items"][0]["passenger"];

    for (second, refusal) in [
        (rider("Di", "d0000"), "passenger_conflict"),
        (rider("Ann again", "A0000"), "passenger_conflict"),
        (json!({"name": "Cy"}), "invalid"),
        (rider("Cy", text(&paid["items"][1]["passenger"]["document"])), "invalid"),
    ] {
        assert_eq!(
            edit(&shop, &paid, json!({"passengers": [ann, second]})).await.outcome(),
            refusal,
            "{second}"
        );
    }
    assert_eq!(
        edit(&shop, &paid, json!({"passengers": [ann]})).await.outcome(),
        "invalid"
    );

    let patch = json!({"passengers": [ann, rider("Cy", "C0000")]});
    let renamed = ok(edit(&shop, &paid, patch.clone()).await);
    assert_eq!(ok(edit(&shop, &paid, patch).await)["items"], renamed["items"]);
    assert_eq!(each(&renamed["items"], "seat"), each(&paid["items"], "seat"));
    assert_eq!(
        [0, 1].map(|item| renamed["items"][item]["ticket"] == paid["items"][item]["ticket"]),
        [true, false]
    );

    shop.define("t", train(1, 3, 1, &json!({"real_name": true}))).await;
    for (document, outcome) in [("B0000", "won"), ("C0000", "passenger_conflict")] {
        assert_eq!(
            shop.buy_from("t", "x", &json!({"passengers": [rider("X", document)]}))
                .await
                .outcome(),
            outcome
        );
    }
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn an_amount_is_paid_back_once_and_later_refunds_give_only_what_is_left() {
    let shop = Shop::selling(train(1, 4, 3, &json!({"refund_fee_percent": 10}))).await;
    let paid = shop.ticketed("ann", json!({})).await;
    let line = format!("POST /v1/admin/reservations/{}/refund", text(&paid["id"]));
    let refund = async |key: &str, amount: u64| shop.ask_as("clerk", key, &line, &json!({"amount": amount})).await;

    assert_eq!(
        shop.act("ann", &paid, "refund", json!({"amount": 1})).await.outcome(),
        "invalid"
    );
    for _ in 0..2 {
        assert_eq!(ok(refund("late", 100).await)["state"], "confirmed");
    }
    assert_eq!(refund("late", 101).await.outcome(), "key_reused");
    ok(shop.act("ann", &paid, "refund", json!({})).await);
    assert_eq!(
        [refund("fee", 200).await.outcome(), refund("fee", 0).await.outcome()],
        ["invalid"; 2]
    );
    assert_eq!(
        each(&ok(refund("fee", 199).await)["refunds"], "amount"),
        json!([100, 2698, 199])
    );

    let other = shop.ticketed("bo", json!({})).await;
    ok(shop.act("clerk", &other, "refund", json!({"amount": 2000})).await);
    let refunded = ok(shop.act("bo", &other, "refund", json!({})).await);
    assert_eq!(each(&refunded["refunds"], "amount"), json!([2000, 997]));
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn whoever_settles_a_refund_second_learns_who_was_first() {
    let shop = Shop::selling(train(1, 4, 1, NONE)).await;
    let paid = shop.ticketed("ann", json!({})).await;
    ok(shop.act("ann", &paid, "refund", json!({})).await);
    let line = format!("POST /v1/admin/refunds/{}-r0/settle", text(&paid["id"]));
    let first = ok(shop.ask("operator one", &line, NONE).await);
    wait(60).await;
    assert_eq!(ok(shop.ask("operator two", &line, NONE).await), first);
    assert!(
        first["settled_by"] == "operator one" && first["settled_at"].is_string(),
        "{first}"
    );
}
