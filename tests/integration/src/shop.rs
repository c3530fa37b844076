//! A world with shorthands for what buyers and operators do.

use std::{collections::BTreeMap, ops::Deref, sync::Arc, time::Duration};

use berth_sim::World;
pub(crate) use berth_sim::{Answer, Fault, OPERATOR, sales::goods, sales::train};
use futures_util::future::join_all;
pub(crate) use serde_json::{Value, json};

pub(crate) const NONE: &Value = &Value::Null;

#[derive(Clone)]
pub(crate) struct Shop(pub(crate) Arc<World>);

impl Deref for Shop {
    type Target = Arc<World>;

    fn deref(&self) -> &Arc<World> {
        &self.0
    }
}

pub(crate) async fn wait(seconds: u64) {
    tokio::time::sleep(Duration::from_secs(seconds)).await;
}

pub(crate) fn outcomes(answers: &[Answer]) -> Value {
    let mut counts = BTreeMap::<&str, usize>::new();
    answers
        .iter()
        .for_each(|answer| *counts.entry(answer.outcome()).or_default() += 1);
    json!(counts)
}

pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string"))
}

/// One field of each entry of a list.
pub(crate) fn each(list: &Value, field: &str) -> Value {
    list.as_array()
        .unwrap()
        .iter()
        .map(|entry| entry[field].clone())
        .collect()
}

pub(crate) fn ok(answer: Answer) -> Value {
    assert!(answer.status < 300, "{} {}", answer.status, answer.body);
    answer.body
}

impl Shop {
    /// Nothing is delivered from its queues.
    pub(crate) async fn undelivered(definition: Value) -> Self {
        let shop = Self(World::new(1).await.unwrap());
        shop.define("s", definition).await;
        shop
    }

    /// A shop with one sale, `s`.
    pub(crate) async fn selling(definition: Value) -> Self {
        let shop = Self::undelivered(definition).await;
        shop.deliver();
        // For the sale's own event.
        tokio::time::sleep(Duration::from_millis(100)).await;
        shop
    }

    pub(crate) async fn define(&self, sale: &str, definition: Value) {
        ok(self
            .ask(OPERATOR, &format!("PUT /v1/admin/sales/{sale}"), &definition)
            .await);
    }

    /// Changes `s`, and waits until every instance must know.
    pub(crate) async fn patch(&self, settings: Value) {
        ok(self.ask(OPERATOR, "PATCH /v1/admin/sales/s", &settings).await);
        wait(1).await;
    }

    pub(crate) async fn url(&self, sale: &str, who: &str) -> String {
        text(
            &self
                .ask(who, &format!("POST /v1/sales/{sale}/expose-url"), NONE)
                .await
                .body["url"],
        )
        .to_owned()
    }

    /// Repeats on `busy` with the same key, as a client should.
    pub(crate) async fn buy_from(&self, sale: &str, who: &str, body: &Value) -> Answer {
        let url = self.url(sale, who).await;
        let key = self.weather.between(0..=usize::MAX - 1).to_string();
        for _ in 0..30 {
            match self.sell(who, &url, body, Some(&key)).await {
                answer if answer.status == 503 => wait(1).await,
                answer => return answer,
            }
        }
        panic!("still busy after 30 tries")
    }

    pub(crate) async fn buy(&self, who: &str, body: Value) -> Answer {
        self.buy_from("s", who, &body).await
    }

    pub(crate) async fn win(&self, who: &str, body: Value) -> Value {
        ok(self.buy(who, body).await)
    }

    /// So many buyers at once, each on an instance of their own.
    pub(crate) async fn rush(&self, buyers: usize, body: Value) -> Vec<Answer> {
        join_all((0..buyers).map(async |number| self.buy(&format!("rusher {number}"), body.clone()).await)).await
    }

    /// The reservation as an operator sees it now.
    pub(crate) async fn read(&self, won: &Value) -> Value {
        ok(self
            .ask(
                OPERATOR,
                &format!("GET /v1/admin/reservations/{}", text(&won["id"])),
                NONE,
            )
            .await)
    }

    pub(crate) async fn act(&self, who: &str, won: &Value, action: &str, body: Value) -> Answer {
        let root = if who == OPERATOR || who.starts_with("clerk") {
            "/v1/admin"
        } else {
            "/v1"
        };
        self.insist(
            who,
            &format!("POST {root}/reservations/{}/{action}", text(&won["id"])),
            &body,
        )
        .await
    }

    pub(crate) async fn pay(&self, won: &Value, payment_id: &str) -> Value {
        let payment = json!({"payment_id": payment_id, "amount": won["amount"], "currency": won["currency"]});
        ok(self.act(OPERATOR, won, "payments", payment).await)
    }

    /// Wins, pays, and gives the reservation once its tickets show.
    pub(crate) async fn ticketed(&self, who: &str, body: Value) -> Value {
        let won = self.win(who, body).await;
        self.pay(&won, &format!("p-{}", text(&won["id"]))).await;
        wait(1).await;
        self.read(&won).await
    }

    /// Makes a request under an idempotency key.
    pub(crate) async fn ask_as(&self, who: &str, key: &str, line: &str, body: &Value) -> Answer {
        let mut call = World::request(who, line, body);
        call.headers.insert("idempotency-key".to_owned(), key.to_owned());
        self.insist_on(call).await
    }

    /// The ids of the reservations that a clerk finds.
    pub(crate) async fn found(&self, query: &str) -> Value {
        let query: String = query.bytes().map(|byte| format!("%{byte:02X}")).collect();
        each(
            &self.list("clerk", &format!("/v1/admin/reservations?q={query}")).await,
            "id",
        )
    }

    /// Lets so many seconds pass, runs the timer, and waits for the work that it hands out.
    pub(crate) async fn sweep_after(&self, seconds: u64) {
        wait(seconds).await;
        assert!(self.tick().await);
        wait(3).await;
    }

    /// The job as it is now.
    pub(crate) async fn job(&self, started: &Value) -> Value {
        ok(self
            .ask(OPERATOR, &format!("GET /v1/admin/jobs/{}", text(&started["id"])), NONE)
            .await)
    }

    /// Starts a job, which must be done within ten seconds.
    pub(crate) async fn run_job(&self, line: &str) -> Value {
        let started = ok(self.ask(OPERATOR, line, &json!({})).await);
        wait(10).await;
        let job = self.job(&started).await;
        assert_eq!(job["state"], "done", "{job}");
        job
    }

    /// Every page of a list.
    pub(crate) async fn list(&self, who: &str, target: &str) -> Value {
        let mut items = Vec::new();
        let mut cursor = String::new();
        let joint = if target.contains('?') { '&' } else { '?' };
        for _ in 0..1000 {
            let page = ok(self
                .ask(who, &format!("GET {target}{joint}cursor={cursor}"), NONE)
                .await);
            items.extend(page["items"].as_array().unwrap().clone());
            match page["next"].as_str() {
                Some(next) => next.clone_into(&mut cursor),
                None => return items.into(),
            }
        }
        panic!("{target} does not end")
    }

    /// Follows the feed to its end: the events, and the cursor to go on from.
    pub(crate) async fn feed_after(&self, cursor: &str) -> (Vec<Value>, String) {
        let mut events = Vec::new();
        let mut cursor = cursor.to_owned();
        for _ in 0..1000 {
            let page = ok(self
                .ask(OPERATOR, &format!("GET /v1/admin/events?cursor={cursor}"), NONE)
                .await);
            text(&page["cursor"]).clone_into(&mut cursor);
            match page["items"].as_array().unwrap().as_slice() {
                [] => return (events, cursor),
                items => events.extend_from_slice(items),
            }
        }
        panic!("the feed does not end")
    }

    /// The types of a reservation's events in their order, once they have had a second to be published.
    pub(crate) async fn story(&self, won: &Value) -> Vec<String> {
        wait(1).await;
        let (events, _) = self.feed_after("").await;
        let own = events.iter().filter(|event| event["data"]["reservation"] == won["id"]);
        let numbered: BTreeMap<_, _> = own
            .map(|event| {
                (
                    event["data"]["sequence"].as_u64().unwrap(),
                    text(&event["type"]).to_owned(),
                )
            })
            .collect();
        assert!(numbered.keys().copied().eq(1..=numbered.len() as u64), "{numbered:?}");
        numbered.into_values().collect()
    }

    /// The kind and amount of each entry in a sale's ledger.
    pub(crate) async fn ledger(&self, sale: &str) -> Value {
        wait(1).await;
        let entries = self.list(OPERATOR, &format!("/v1/admin/ledger?sale={sale}")).await;
        entries
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| json!([entry["kind"], entry["amount"]]))
            .collect()
    }

    pub(crate) async fn available(&self, query: &str) -> Value {
        ok(self
            .ask("", &format!("GET /v1/sales/s/availability{query}"), NONE)
            .await)["classes"][0]["available"]
            .clone()
    }

    pub(crate) async fn audit(&self) -> Value {
        ok(self.ask(OPERATOR, "GET /v1/admin/sales/s/audit", NONE).await)
    }

    /// Nothing is damaged, and nothing is left to do.
    pub(crate) async fn assert_sound(&self) {
        self.assert_sound_in(&["s"]).await;
    }

    pub(crate) async fn assert_sound_in(&self, sales: &[&str]) {
        wait(1).await;
        for sale in sales {
            let report = ok(self
                .ask(OPERATOR, &format!("GET /v1/admin/sales/{sale}/audit"), NONE)
                .await);
            assert_eq!(
                (&report["damage"], &report["in_flight"]),
                (&json!([]), &json!([])),
                "{sale}"
            );
        }
        assert_eq!((self.cloud.queued(), self.cloud.dead_letters()), (vec![], vec![]));
    }

    /// The stored items whose partition and sort keys start like this.
    pub(crate) fn items(&self, pk: &str, sk: &str) -> Vec<Value> {
        let matches = |item: &Value| text(&item["pk"]["S"]).starts_with(pk) && text(&item["sk"]["S"]).starts_with(sk);
        self.cloud.scan().into_iter().filter(matches).collect()
    }

    /// Those of a partition that will not expire by themselves.
    pub(crate) fn lasting_items(&self, pk: &str) -> Vec<Value> {
        let mut items = self.items(pk, "");
        items.retain(|item| item.get("ttl").is_none());
        items
    }

    /// Edits the stored items whose keys start like this.
    pub(crate) fn change(&self, pk: &str, sk: &str, edit: impl Fn(&mut Value)) {
        for mut item in self.items(pk, sk) {
            edit(&mut item);
            self.put(&item);
        }
    }

    /// Replaces text in their `doc`.
    pub(crate) fn rewrite(&self, pk: &str, sk: &str, from: &str, to: &str) {
        self.change(pk, sk, |item| {
            item["doc"]["S"] = text(&item["doc"]["S"]).replace(from, to).into()
        });
    }

    pub(crate) fn delete(&self, pk: &str, sk: &str) {
        for item in self.items(pk, sk) {
            self.cloud
                .directly("DeleteItem", json!({"Key": {"pk": item["pk"], "sk": item["sk"]}}));
        }
    }

    pub(crate) fn put(&self, item: &Value) {
        let reply = self.cloud.directly("PutItem", json!({"Item": item}));
        assert_eq!(reply.status, 200, "{}", reply.body);
    }
}
