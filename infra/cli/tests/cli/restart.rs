//! `berth dev` loses its queue when it is killed, and nothing that a buyer was told.

use std::collections::HashSet;

use futures_util::{StreamExt, stream};
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{Dev, eventually, string, success, train};

#[tokio::test]
async fn after_kill_9_every_202_has_its_order_and_old_tokens_and_urls_work() {
    let mut dev = Dev::start();
    dev.create("coast", &train(200));
    let mut buyers = Vec::new();
    for number in 0..8 {
        let token = dev.token(&format!("buyer-{number}")).await;
        buyers.push((dev.sell_url("coast", &token).await, token));
    }
    let sell = |dev: &Dev, key: usize| {
        let (url, token) = &buyers[key % buyers.len()];
        dev.request(Method::POST, url)
            .bearer_auth(token)
            .header("Idempotency-Key", key)
            .json(&json!({}))
    };

    // The kill lands with requests under way and the newest wins still in the queue.
    let requests: Vec<_> = (0..100).map(|key| (key, sell(&dev, key))).collect();
    let mut answers = stream::iter(requests)
        .map(async |(key, request)| Some((key, request.send().await.ok()?.json::<Value>().await.ok()?)))
        .buffer_unordered(buyers.len());
    let mut won = Vec::new();
    while let Some(answer) = answers.next().await {
        won.extend(
            answer
                .filter(|(_, body)| body["state"] == "held")
                .map(|(key, body)| (key, string(&body["id"]))),
        );
        if won.len() == 30 {
            dev.process.kill();
            break;
        }
    }
    drop(answers);
    assert_eq!(won.len(), 30);

    let dev = Dev::start_on(dev.files);
    eventually(async || {
        let ordered: Vec<String> = dev
            .orders("coast")
            .iter()
            .map(|order| string(&order["reservation"]))
            .collect();
        assert_eq!(
            ordered.iter().collect::<HashSet<_>>().len(),
            ordered.len(),
            "an order was written twice"
        );
        won.iter().all(|(_, id)| ordered.contains(id)).then_some(())
    })
    .await;
    for (key, id) in &won {
        assert_eq!(
            success(sell(&dev, *key)).await["id"],
            *id,
            "a repeat is the same reservation"
        );
    }
    assert_eq!(success(sell(&dev, 100)).await["state"], "held");
    dev.run(&["audit", "coast"]).ok();
}
