//! What a release has stored must open in every later one.
//!
//! `data/format-N.jsonl` holds items and messages of every kind and state as format N wrote them.
//! The files never change. A new format adds one, made by running these tests with `BERTH_BLESS=1`.

use std::{collections::BTreeSet, path::PathBuf};

use berth_sim::{START, World};

use crate::{
    shop::*,
    story::{rider, tell_the_story},
};

/// How long the story takes to tell, in the world's time.
const STORY_SECONDS: u64 = 2000;
/// What orders, and entries of the lists and look-ups, have gained within their formats, since earlier releases pass over it.
const PASSED_OVER: [&str; 10] = [
    "departures.route.",
    "departures.ttl.",
    "departures.words.",
    "finder.lists.",
    "finder.onward.",
    "finder.ttl.",
    "lookup.ordered_at.",
    "orders.ttl.",
    "station.doc.",
    "stations.doc.",
];

fn path(format: u64) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(format!("data/format-{format}.jsonl"))
}

fn dump(shop: &Shop) -> Vec<Value> {
    let messages = shop
        .cloud
        .queued()
        .into_iter()
        .map(|(queue, body)| json!({"queue": queue, "body": body}));
    shop.cloud.scan().into_iter().chain(messages).collect()
}

fn read(format: u64) -> Vec<Value> {
    std::fs::read_to_string(path(format))
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Every attribute and JSON field in use, by kind of item.
fn shapes(lines: &[Value]) -> BTreeSet<String> {
    fn walk(path: &str, value: &Value, found: &mut BTreeSet<String>) {
        match value {
            Value::Object(fields) => fields
                .iter()
                .for_each(|(name, value)| walk(&format!("{path}.{name}"), value, found)),
            Value::Array(entries) => entries.iter().for_each(|entry| walk(path, entry, found)),
            Value::String(json) if json.starts_with('{') => walk(path, &serde_json::from_str(json).unwrap(), found),
            _ => drop(found.insert(path.to_owned())),
        }
    }
    let mut found = BTreeSet::new();
    for line in lines {
        let kind = line["pk"]["S"]
            .as_str()
            .or(line["queue"].as_str())
            .unwrap()
            .split('#')
            .next()
            .unwrap();
        // A directory page's attributes are named after blocks, which depend on chance.
        walk(kind, if kind == "directory" { NONE } else { line }, &mut found);
    }
    found
}

#[tokio::test(start_paused = true)]
async fn what_this_release_writes_is_in_the_dump_of_its_format() {
    let written = dump(&tell_the_story().await);
    if std::env::var_os("BERTH_BLESS").is_some() && !path(berth_store::FORMAT).exists() {
        std::fs::write(
            path(berth_store::FORMAT),
            written.iter().map(|line| format!("{line}\n")).collect::<String>(),
        )
        .unwrap();
    }
    for format in 1..=berth_store::FORMAT {
        let written: Vec<Value> = written
            .iter()
            .filter(|line| format_of(line) == format)
            .cloned()
            .collect();
        let frozen = shapes(&read(format));
        let mut new: Vec<String> = shapes(&written).difference(&frozen).cloned().collect();
        new.retain(|shape| !PASSED_OVER.iter().any(|start| shape.starts_with(start)));
        assert_eq!(
            new, [""; 0],
            "format {format} has no such fields: a change of shape needs a new format"
        );
    }
    assert_eq!(
        shapes(&written),
        shapes(&read(berth_store::FORMAT)),
        "the story no longer tells what the dump has"
    );
}

fn format_of(line: &Value) -> u64 {
    match line["body"].as_str() {
        Some(message) => serde_json::from_str::<Value>(message).unwrap()["v"].as_u64().unwrap(),
        None => text(&line["v"]["N"]).parse().unwrap(),
    }
}

pub(crate) async fn open(format: u64) -> Shop {
    let shop = Shop(World::new(2).await.unwrap());
    wait(STORY_SECONDS).await;
    for line in read(format) {
        match line["queue"].as_str() {
            Some(queue) => shop.cloud.enqueue(queue, text(&line["body"])),
            None => shop.put(&line),
        }
    }
    shop
}

#[tokio::test(start_paused = true)]
async fn format_1_opens_audits_and_goes_on_selling() {
    let shop = open(1).await;
    assert_eq!(shop.audit().await["ok"], true);
    shop.deliver();
    wait(5).await;
    shop.run_job("POST /v1/admin/catch-up").await;
    shop.assert_sound().await;

    let orders = shop.list(OPERATOR, "/v1/admin/sales/s/orders").await;
    let of = |buyer: &str| {
        orders
            .as_array()
            .unwrap()
            .iter()
            .find(|order| order["buyer"] == buyer)
            .unwrap()
    };
    let states = [
        "expired",
        "late",
        "asked",
        "cancelled",
        "party",
        "refused",
        "waiting",
        "queued",
    ]
    .map(|buyer| text(&of(buyer)["state"]));
    assert_eq!(
        states,
        [
            "expired",
            "confirmed",
            "expired",
            "cancelled",
            "confirmed",
            "refunded",
            "refunded",
            "held"
        ]
    );
    let refunds = ["party", "refused", "waiting"].map(|buyer| each(&of(buyer)["refunds"], "state"));
    assert_eq!(json!(refunds), json!([["done", "due"], ["failed"], ["done"]]));
    assert_eq!(
        of("party")["items"][0]["passenger"],
        json!({"name": "小蒋", "document": "…4567"})
    );

    // Keys, hashes, fingerprints and lists still mean what they meant.
    let repeat = shop
        .sell(
            "queued",
            &shop.url("s", "queued").await,
            &json!({"passengers": [rider("Q", "Q1")]}),
            Some("key"),
        )
        .await;
    assert_eq!(ok(repeat)["id"], of("queued")["reservation"]);
    assert_eq!(
        shop.buy("new", json!({"passengers": [rider("N", "e1234567")]}))
            .await
            .outcome(),
        "passenger_conflict"
    );
    assert_eq!(shop.buy_from("drop", "new", &json!({})).await.outcome(), "sold_out");
    assert_eq!(
        each(
            &shop.list("", "/v1/journeys?from=zro&to=stop+3&date=2030-03-18").await,
            "sale"
        ),
        json!(["s"])
    );
    assert_eq!(
        ok(shop.ask("", "GET /v1/sales/s", NONE).await)["challenge_difficulty"],
        5
    );
    let won = shop.win("new", json!({"passengers": [rider("N", "F7654321")]})).await;
    let reused = shop
        .act(
            OPERATOR,
            &won,
            "payments",
            json!({"payment_id": "late", "amount": 1, "currency": "EUR"}),
        )
        .await;
    assert_eq!(reused.outcome(), "invalid");

    shop.sweep_after(1800).await;
    assert_eq!(shop.available("").await, 70);
    shop.assert_sound().await;
}

#[tokio::test(start_paused = true)]
async fn sales_of_format_1_become_findable_by_themselves_and_take_more_stock() {
    let shop = open(1).await;
    shop.deliver();
    shop.sweep_after(5).await;
    wait(10).await;
    for (query, found) in [("date=2030-03-18", "s"), ("q=drop", "drop")] {
        assert_eq!(
            each(&shop.list("", &format!("/v1/sales?{query}")).await, "id"),
            json!([found])
        );
    }

    let more = json!({"classes": [{"id": "free", "stock": 2, "price": 0}]});
    ok(shop.ask(OPERATOR, "PATCH /v1/admin/sales/drop", &more).await);
    wait(2).await;
    ok(shop.buy_from("drop", "new", &json!({})).await);
    assert_eq!(shop.buy_from("drop", "newer", &json!({})).await.outcome(), "sold_out");
    assert_eq!(
        ok(shop.ask(OPERATOR, "GET /v1/admin/sales/drop/audit", NONE).await)["ok"],
        true
    );
}

#[tokio::test(start_paused = true)]
async fn format_2_opens_audits_and_finishes_the_job_that_was_queued() {
    let shop = open(2).await;
    shop.deliver();
    shop.sweep_after(60).await;
    wait(10).await;
    shop.assert_sound().await;
    assert_eq!(
        ok(shop.ask(OPERATOR, "GET /v1/admin/sales/changed/audit", NONE).await)["ok"],
        true
    );

    let sale = ok(shop.ask("", "GET /v1/sales/changed", NONE).await);
    assert_eq!(
        (&sale["cancel_reason"], &sale["metadata"]["line"]),
        (&json!("Flood"), &json!("N1"))
    );
    let moved = shop.list("moved", "/v1/reservations").await[0].clone();
    assert_eq!(each(&moved["items"], "carriage"), json!(["2"]));
    assert_eq!(moved["from"]["departs_at"], "2030-03-18T19:46:40Z");
    assert_eq!(each(&moved["refunds"], "reason"), json!(["sale_cancelled"]));
    assert_eq!(
        shop.ask(OPERATOR, "PUT /v1/admin/sales/gone", &goods(1, NONE))
            .await
            .outcome(),
        "sale_exists"
    );
}

#[tokio::test(start_paused = true)]
async fn format_3_opens_audits_and_publishes_what_was_waiting() {
    let shop = open(3).await;
    shop.deliver();
    shop.sweep_after(300).await;
    wait(10).await;
    for sale in ["s", "desk", "fares", "list"] {
        let report = ok(shop
            .ask(OPERATOR, &format!("GET /v1/admin/sales/{sale}/audit"), NONE)
            .await);
        assert_eq!(
            (&report["damage"], &report["in_flight"]),
            (&json!([]), &json!([])),
            "{sale}"
        );
    }

    assert_eq!(shop.ledger("desk").await, json!([["payment", 1000], ["refund", 100]]));
    let sold = shop.list("walk-in", "/v1/reservations").await[0].clone();
    assert_eq!(shop.story(&sold).await.last().unwrap(), "refund.done");
    for query in [
        "wal@example.com",
        text(&sold["reference"]),
        text(&sold["items"][0]["signed_ticket"]),
    ] {
        assert_eq!(shop.found(query).await, json!([sold["id"]]));
    }
    assert_eq!(
        shop.buy_from("fares", "new", &json!({"offer": "saver"}))
            .await
            .outcome(),
        "sold_out"
    );
    ok(shop
        .act(
            "single",
            &shop.list("single", "/v1/reservations").await[0],
            "cancel",
            json!({}),
        )
        .await);
    wait(2).await;
    assert_eq!(
        shop.list("pair", "/v1/reservations").await[0]["contact"]["email"],
        "pia@example.com"
    );
    assert!(!shop.receivers.take_posts(&crate::webhooks::url("down")).is_empty());
}

#[tokio::test(start_paused = true)]
async fn format_4_opens_with_the_order_that_was_marked_and_writes_the_one_that_was_not() {
    let shop = open(4).await;
    let has_order = async |buyer| !shop.list(buyer, "/v1/reservations").await[0]["order"].is_null();
    assert_eq!([has_order("marked").await, has_order("unsent").await], [true, false]);

    shop.deliver();
    shop.sweep_after(60).await;
    assert!(has_order("unsent").await);
    let report = ok(shop.ask(OPERATOR, "GET /v1/admin/sales/fresh/audit", NONE).await);
    assert_eq!((&report["damage"], &report["in_flight"]), (&json!([]), &json!([])));
}

#[tokio::test(start_paused = true)]
async fn a_newer_format_is_refused_clearly_and_left_as_it_is() {
    let shop = Shop::selling(goods(2, &json!({"opens_at": START}))).await;
    let won = shop.win("ann", json!({})).await;
    wait(1).await;
    for mut item in shop.items("seats#", "") {
        item["v"]["N"] = (berth_store::FORMAT + 1).to_string().into();
        shop.put(&item);
    }
    let stored = shop.cloud.scan();
    for answer in [
        shop.buy("bo", json!({})).await,
        shop.act("ann", &won, "cancel", json!({})).await,
    ] {
        assert_eq!(answer.status, 500);
        assert!(
            text(&answer.body["detail"]).ends_with("deploy a newer release"),
            "{}",
            answer.body
        );
    }
    assert_eq!(shop.cloud.scan(), stored);
}

#[tokio::test(start_paused = true)]
async fn no_kind_of_write_touches_an_item_of_a_newer_format() {
    let limited = json!({"limit_per_buyer": 3, "rate_limit": {"requests": 100, "seconds": 60}});
    for (pk, sk) in [
        ("buyer#", "count#"),
        ("directory#", ""),
        ("rate#", ""),
        ("refunds#", ""),
        ("sales", ""),
    ] {
        let shop = Shop::selling(train(1, 4, 1, &limited)).await;
        let [refunded, held] = [shop.win("ann", json!({})).await, shop.win("ann", json!({})).await];
        shop.pay(&refunded, "p").await;
        ok(shop.act("ann", &refunded, "refund", json!({})).await);
        wait(1).await;
        shop.change(pk, sk, |item| item["v"]["N"] = "99".into());
        let newer = shop.items(pk, sk);

        let answer = match pk {
            "rate#" => shop.buy("ann", json!({})).await,
            "refunds#" => {
                shop.ask(
                    OPERATOR,
                    &format!("POST /v1/admin/refunds/{}-r0/settle", text(&refunded["id"])),
                    NONE,
                )
                .await
            }
            "sales" => {
                shop.delete("sale#", "listed");
                shop.ask(OPERATOR, "PUT /v1/admin/sales/s", &train(1, 4, 1, &limited))
                    .await
            }
            _ => shop.act("ann", &held, "cancel", json!({})).await,
        };
        assert!(
            text(&answer.body["detail"]).ends_with("deploy a newer release"),
            "{pk}: {}",
            answer.body
        );
        assert_eq!(shop.items(pk, sk), newer, "{pk}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_stored_definition_that_todays_rules_would_refuse_still_sells_and_pauses() {
    let shop = Shop::selling(goods(2, NONE)).await;
    shop.rewrite("sale#", "definition", "\"EUR\"", "\"XEU\"");
    shop.rewrite("sale#", "definition", "\"Drop\"", &format!("\"{}\"", "n".repeat(201)));
    shop.recycle();
    assert_eq!(shop.win("ann", json!({})).await["currency"], "XEU");
    shop.patch(json!({"paused": true})).await;
}
