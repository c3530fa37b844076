//! Events reach every receiver in the end, and no receiver's trouble is another's.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
};

use berth_domain::Timestamp;
use berth_local::wire::{Reply, Service, Target};
use berth_runtime::Function;
use berth_sim::receivers::Manner;

use crate::{log::Log, shop::*};

pub(crate) fn url(id: &str) -> String {
    format!("https://{id}.example/hook?token=url-secret")
}

pub(crate) async fn add(shop: &Shop, id: &str, types: Value) -> Value {
    let settings = json!({"url": url(id), "types": types});
    let added = ok(shop
        .ask(OPERATOR, &format!("PUT /v1/admin/webhooks/{id}"), &settings)
        .await);
    wait(1).await;
    added
}

/// The events that it has been sent since this was last called.
fn got(shop: &Shop, id: &str) -> Value {
    let posts = shop.receivers.take_posts(&url(id));
    posts
        .iter()
        .map(|post| serde_json::from_str::<Value>(&post.body).unwrap())
        .collect()
}

fn ids(events: &Value) -> BTreeSet<String> {
    events
        .as_array()
        .unwrap()
        .iter()
        .map(|event| text(&event["id"]).to_owned())
        .collect()
}

#[tokio::test(start_paused = true)]
async fn a_webhook_gets_what_it_asks_for_from_its_creation_until_its_removal() {
    let shop = Shop::selling(goods(3, NONE)).await;
    shop.win("before", json!({})).await;
    wait(1).await;
    let all = add(&shop, "all", Value::Null).await;
    let few = add(&shop, "few", json!(["reservation.confirmed"])).await;
    assert_ne!(all["secret"], few["secret"]);
    assert_eq!(
        add(&shop, "few", json!(["reservation.cancelled"])).await["secret"],
        few["secret"]
    );

    let won = shop.win("ann", json!({})).await;
    wait(1).await;
    ok(shop.act("ann", &won, "cancel", json!({})).await);
    wait(1).await;
    assert_eq!(
        each(&got(&shop, "all"), "type"),
        json!(["reservation.held", "reservation.cancelled"])
    );
    assert_eq!(got(&shop, "few"), json!([shop.feed_after("").await.0.last()]));

    for existed in [true, false] {
        assert_eq!(
            ok(shop.ask(OPERATOR, "DELETE /v1/admin/webhooks/all", NONE).await)["existed"],
            existed
        );
    }
    wait(1).await;
    shop.win("bo", json!({})).await;
    shop.sweep_after(60).await;
    assert_eq!(got(&shop, "all"), json!([]));
    assert_ne!(add(&shop, "all", Value::Null).await["secret"], all["secret"]);
}

#[tokio::test(start_paused = true)]
async fn a_receiver_that_hangs_delays_neither_orders_nor_another_and_gets_everything_once_it_is_back() {
    let shop = Shop::selling(goods(500, NONE)).await;
    shop.receivers.behave(&url("stuck"), Manner::Hangs);
    add(&shop, "stuck", Value::Null).await;
    add(&shop, "well", Value::Null).await;

    shop.rush(200, json!({})).await;
    wait(3).await;
    let sent = ids(&got(&shop, "well"));
    assert_eq!((sent.len(), shop.items("orders#", "").len()), (200, 200));

    wait(30).await;
    let listed = shop.list(OPERATOR, "/v1/admin/webhooks").await;
    assert_eq!(
        each(&listed, "last_failure"),
        json!(["it did not answer within 10 s", null])
    );
    shop.receivers.behave(&url("stuck"), Manner::Answers(200));
    got(&shop, "stuck");
    shop.sweep_after(60).await;
    shop.sweep_after(60).await;
    assert_eq!(ids(&got(&shop, "stuck")), sent);
    assert_eq!(
        shop.list(OPERATOR, "/v1/admin/webhooks").await[0]["failing_since"],
        Value::Null
    );
    assert_eq!(shop.items("lane#", "retry#"), Vec::<Value>::new());
}

#[tokio::test(start_paused = true)]
async fn a_dead_receiver_is_tried_for_three_days_raises_the_alarm_and_can_be_sent_it_all_again() {
    let (log, _guard) = Log::start();
    let shop = Shop::selling(goods(1, NONE)).await;
    shop.receivers.behave(&url("dead"), Manner::Answers(302));
    let secret = add(&shop, "dead", Value::Null).await["secret"].clone();
    let (_, cursor) = shop.feed_after("").await;
    shop.patch(json!({"paused": true})).await;

    wait(20).await;
    let early = got(&shop, "dead");
    assert_eq!((early.as_array().unwrap().len(), ids(&early).len()), (4, 1));
    for _ in 0..73 {
        shop.sweep_after(3600).await;
    }
    assert_eq!(ids(&got(&shop, "dead")), ids(&early));
    shop.sweep_after(86_400).await;
    assert_eq!(got(&shop, "dead"), json!([]));
    let tally = shop.weather.tally();
    assert!(
        tally["metric: EventsGivenUp(1)"] == 1 && tally["metric: WebhooksFailing(1)"] > 70,
        "{tally:?}"
    );

    shop.receivers.behave(&url("dead"), Manner::Answers(200));
    ok(shop
        .ask(
            OPERATOR,
            "POST /v1/admin/webhooks/dead/replay",
            &json!({"cursor": cursor}),
        )
        .await);
    shop.sweep_after(1).await;
    assert_eq!(got(&shop, "dead"), json!([early[0]]));

    let listed = shop.list(OPERATOR, "/v1/admin/webhooks").await;
    let key = text(&secret).trim_start_matches("whsec_");
    for place in [log.text(), listed.to_string(), json!(shop.cloud.scan()).to_string()] {
        assert!(!place.contains(key));
    }
    assert!(log.text().contains("given up") && !log.text().contains("url-secret"));
}

#[tokio::test(start_paused = true)]
async fn two_retries_that_start_with_one_event_and_fail_together_are_both_kept() {
    let shop = Shop::selling(goods(1, NONE)).await;
    wait(1).await;
    shop.receivers.behave(&url("down"), Manner::Answers(500));
    add(&shop, "down", Value::Null).await;
    ok(shop
        .ask(OPERATOR, "PATCH /v1/admin/sales/s", &json!({"paused": true}))
        .await);
    wait(1).await;

    // As if the feed had had that event before, on a page with another.
    let mut earlier = shop.items("lane#", "retry#").remove(0);
    let mut retry: Value = serde_json::from_str(text(&earlier["doc"]["S"])).unwrap();
    let mut other = retry["events"][0].clone();
    other[3] = 99.into();
    retry["events"].as_array_mut().unwrap().push(other);
    let due_at: Timestamp = serde_json::from_value(retry["due_at"].clone()).unwrap();
    retry["due_at"] = json!(due_at.plus_millis(-1));
    let [from, to] = [due_at, due_at.plus_millis(-1)].map(|time| time.millis().to_string());
    earlier["sk"]["S"] = text(&earlier["sk"]["S"]).replace(&from, &to).into();
    earlier["doc"]["S"] = retry.to_string().into();
    shop.put(&earlier);

    wait(3).await;
    assert_eq!(ids(&got(&shop, "down")).len(), 2);
    shop.receivers.behave(&url("down"), Manner::Answers(200));
    shop.sweep_after(60).await;
    assert_eq!(ids(&got(&shop, "down")).len(), 2);
    assert_eq!(shop.items("lane#", "retry#"), Vec::<Value>::new());
}

#[tokio::test(start_paused = true)]
async fn what_cannot_be_a_webhook_is_refused_by_its_field() {
    let shop = Shop::selling(goods(1, NONE)).await;
    for number in 0..20 {
        add(&shop, &format!("w{number}"), Value::Null).await;
    }
    for (id, settings, field) in [
        ("w0", json!({"url": "http://shop.example/"}), "url"),
        ("w0", json!({"url": "https://10.0.0.1/"}), "url"),
        ("w0", json!({"url": url("w0"), "types": []}), "types"),
        (
            "w0",
            json!({"url": url("w0"), "types": ["reservation.paid"]}),
            "types[0]",
        ),
        ("a%23b", json!({"url": url("w0")}), "id"),
        ("w20", json!({"url": url("w20")}), "id"),
    ] {
        let refused = shop
            .ask(OPERATOR, &format!("PUT /v1/admin/webhooks/{id}"), &settings)
            .await;
        assert_eq!((refused.outcome(), text(&refused.body["field"])), ("invalid", field));
    }
    assert_eq!(
        shop.list(OPERATOR, "/v1/admin/webhooks?limit=7")
            .await
            .as_array()
            .unwrap()
            .len(),
        20
    );

    shop.receivers.behave(&url("w1"), Manner::Answers(500));
    let tried = ok(shop.ask(OPERATOR, "POST /v1/admin/webhooks/w1/test", NONE).await);
    assert_eq!(tried, json!({"delivered": false, "failure": "it answered 500"}));
    assert_eq!(each(&got(&shop, "w1"), "type"), json!(["webhook.test"]));
}

/// Fails every other entry, under a 200.
#[derive(Default)]
struct FickleBus {
    entries: Mutex<Vec<(bool, Value)>>,
}

#[async_trait::async_trait]
impl Service for FickleBus {
    async fn call(&self, _: &str, body: bytes::Bytes) -> Option<Reply> {
        let request: Value = serde_json::from_slice(&body).unwrap();
        let sent = request["Entries"].as_array().unwrap();
        assert!(sent.len() <= 10);
        let mut entries = self.entries.lock().unwrap();
        let mut results = Vec::new();
        for entry in sent {
            let is_taken = entries.len().is_multiple_of(2);
            entries.push((is_taken, entry.clone()));
            results.push(if is_taken {
                json!({"EventId": "e"})
            } else {
                json!({"ErrorCode": "ThrottlingException"})
            });
        }
        let body = json!({"Entries": results}).to_string();
        Some(Reply { status: 200, body })
    }
}

#[tokio::test(start_paused = true)]
async fn the_bus_gets_every_event_once_though_single_entries_fail() {
    let shop = Shop::selling(goods(30, NONE)).await;
    shop.rush(24, json!({})).await;
    wait(1).await;

    let bus = Arc::new(FickleBus::default());
    let config = Target::InProcess(bus.clone())
        .eventbridge()
        .behavior_version(berth_store::sdk::behavior());
    let mut wiring = shop.wiring(Function::Webhooks);
    wiring.bus = Some(Arc::new(berth_webhooks::EventBridge {
        client: aws_sdk_eventbridge::Client::from_conf(config.build()),
        bus_name: "shop".to_owned(),
    }));
    let instance = berth_local::Instance::new(Function::Webhooks, &wiring);
    let wake = |lane| berth_store::Message::Deliver { lane }.encode();
    let wakes: Vec<String> = berth_store::LaneId::all_of("bus").into_iter().map(wake).collect();
    for _ in 0..12 {
        let bodies: Vec<&str> = wakes.iter().map(String::as_str).collect();
        berth_local::pump::deliver(Function::Webhooks, &instance, &bodies)
            .await
            .unwrap();
        wait(600).await;
    }

    let mut feed = shop.feed_after("").await.0;
    let entries = bus.entries.lock().unwrap();
    let mut taken = Vec::new();
    for (_, entry) in entries.iter().filter(|(is_taken, _)| *is_taken) {
        let event: Value = serde_json::from_str(text(&entry["Detail"])).unwrap();
        assert_eq!(
            json!([entry["EventBusName"], entry["Source"], entry["DetailType"]]),
            json!(["shop", "berth", event["type"]])
        );
        taken.push(event);
    }
    feed.sort_by_key(Value::to_string);
    taken.sort_by_key(Value::to_string);
    assert_eq!((taken.len(), taken), (25, feed));
}
