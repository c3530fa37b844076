//! Makes a DynamoDB call, and its reply, what they would be if the product had the planted bug.

use berth_local::wire::Reply;
use berth_runtime::Function;
use serde_json::{Value, json};

use super::{
    Cloud,
    request::{Request, Target, list},
};
use crate::Bug;

/// The two classes of the workload's sales, as they appear in a partition key.
const FIRST_CLASS: &str = "#first#";
const SECOND_CLASS: &str = "#second#";

impl Cloud {
    pub(super) async fn dynamo_with_bug(&self, bug: Bug, mut request: Request) -> Reply {
        let by_sell = request.function == Function::Sell;
        let is_put = request.operation == "PutItem";
        let is_order = is_put && request.touches("orders#");
        match bug {
            Bug::SeatConditionDropped => seat_puts(&mut request).for_each(|put| drop_condition(put, |_| true)),
            Bug::ReleaseClearsWholeMask if request.touches("directory#") => clear_masks(&mut request),
            Bug::SummaryConditionDropped if request.operation == "UpdateItem" && request.touches("directory#") => {
                drop_summary_condition(&mut request.body);
            }
            Bug::NoRepeatLookup if by_sell && request.operation == "GetItem" => miss_reservation(&mut request),
            Bug::OrderConditionDropped if is_order => drop_condition(&mut request.body, |_| true),
            Bug::OrderInTwoShards if is_order => self.copy_to_next_shard(&request.body["Item"]),
            Bug::OrderWithoutAmount if is_order => zero_amount(&mut request.body["Item"]),
            Bug::TokenIsReservationId if request.is_transaction() => use_reservation_as_token(&mut request),
            Bug::ClassesShareSeats => return self.in_second_class(request).await,
            Bug::SellIgnoresPause if by_sell => return hide_pause(self.dynamo(request).await),
            Bug::LatePaymentIgnoresPause if matches!(request.function, Function::Payment | Function::Sweeper) => {
                return hide_pause(self.dynamo(request).await);
            }
            Bug::OrderWriterIgnoresCancellation if request.function == Function::OrderWriter => {
                return hide("cancellation", self.dynamo(request).await);
            }
            Bug::JobsMissOrders if request.function == Function::Sweeper && request.operation == "Query" => {
                miss_orders(&mut request);
            }
            Bug::FeedConditionDropped if is_put && request.touches("feed#") => {
                drop_condition(&mut request.body, |_| true);
            }
            Bug::HoldToldBeforeCommit if by_sell => self.tell_of_hold(&request),
            Bug::WebhookRetriesForgotten if is_put && request.targets[0].sk.starts_with("retry#") => return done(),
            Bug::LedgerMissesRefunds if is_put && is_refund_entry(&request) => return done(),
            Bug::CheckInConditionDropped if is_put && is_check_in(&request.body["Item"]) => {
                drop_condition(&mut request.body, |_| true);
            }
            Bug::ErasureMissesOrder if request.is_transaction() => return self.dynamo(without_orders(request)).await,
            Bug::QuotaConditionDropped => {
                let units = seat_puts(&mut request).filter(|put| Target::of(&put["Item"]).pk.contains(':'));
                units.for_each(|put| drop_condition(put, |_| true));
            }
            Bug::SellIgnoresProtection if by_sell => return hide("protect", self.dynamo(request).await),
            Bug::SellIgnoresPool if by_sell => return hide_pool(self.dynamo(request).await),
            Bug::PoolNeverCleared if is_put && request.touches("seats#") => return done(),
            Bug::ExchangeIgnoresOldRevision => {
                let olds = puts(&mut request).filter(|put| doc(&put["Item"])["state"] == "exchanged");
                olds.for_each(|put| drop_condition(put, |_| true));
            }
            Bug::ConnectionTakesOneTrain if by_sell => return self.dynamo(without_onward_seats(request)).await,
            _ => {}
        }
        self.dynamo(request).await
    }

    /// Appends the event of the hold that a transaction is about to try for.
    fn tell_of_hold(&self, request: &Request) {
        let is_reservation = |item: &&Value| Target::of(item).reservation().is_some();
        let Some(hold) = request.items_put().find(is_reservation).map(doc) else {
            return;
        };
        let query = json!({
            "KeyConditionExpression": "pk = :pk",
            "ExpressionAttributeValues": {":pk": {"S": "feed#0"}},
            "ScanIndexForward": false,
            "Limit": 1,
        });
        let found: Value = serde_json::from_str(&self.directly("Query", query).body).unwrap_or_default();
        let mut item = found["Items"][0].clone();
        let mut page = doc(&item);
        let Some(first) = page["first"].as_u64() else { return };

        let next = first + list(&page["events"]).len() as u64;
        let at = &hold["outbox"]["events"][0][1];
        page["first"] = next.into();
        page["events"] = json!([["reservation.held", at, hold["sale"], [hold["id"], "held", 1, null]]]);
        item["sk"]["S"] = format!("{next:020}").into();
        item["doc"]["S"] = page.to_string().into();
        self.directly("PutItem", json!({"Item": item}));
    }

    fn copy_to_next_shard(&self, order: &Value) {
        let pk = Target::of(order).pk;
        let (book, shard) = pk.rsplit_once('#').unwrap_or_default();
        let next = (shard.parse().unwrap_or(0) + 1) % 16;
        let mut copy = order.clone();
        copy["pk"]["S"] = format!("{book}#{next}").into();
        self.directly("PutItem", json!({"Item": copy}));
    }

    /// Keeps the first class's seats under the second's keys, unknown to the caller.
    async fn in_second_class(&self, request: Request) -> Reply {
        let is_moved = |pk: &&str| pk.contains(FIRST_CLASS);
        let partitions = request.targets.iter().map(|target| target.pk.as_str());
        let moves: Vec<_> = partitions
            .filter(is_moved)
            .map(|pk| (pk.to_owned(), pk.replace(FIRST_CLASS, SECOND_CLASS)))
            .collect();

        let mut body = request.body.to_string();
        for (own, shared) in &moves {
            body = body.replace(own, shared);
        }
        let body = serde_json::from_str(&body).unwrap_or_default();
        let moved = Request::new(request.function, request.operation, body, request.sent_at);

        let mut reply = self.dynamo(moved).await;
        for (own, shared) in &moves {
            reply.body = reply.body.replace(shared, own);
        }
        reply
    }
}

/// The reply to a write that is not made.
fn done() -> Reply {
    Reply {
        status: 200,
        body: "{}".to_owned(),
    }
}

fn doc(item: &Value) -> Value {
    serde_json::from_str(item["doc"]["S"].as_str().unwrap_or_default()).unwrap_or_default()
}

fn is_refund_entry(put: &Request) -> bool {
    put.touches("ledger#") && doc(&put.body["Item"])["kind"] == "refund"
}

fn is_check_in(item: &Value) -> bool {
    let reservation = doc(item);
    let last_step = list(&reservation["history"]).last();
    last_step.is_some_and(|step| step["event"] == "checked_in")
}

/// Only an erasure writes an order in a transaction.
fn without_orders(transaction: Request) -> Request {
    without_puts(transaction, "orders#")
}

fn without_onward_seats(request: Request) -> Request {
    let onward = (request.items_put().map(doc)).find_map(|doc| Some(doc["then"][0]["sale"].as_str()?.to_owned()));
    match onward {
        Some(sale) => without_puts(request, &format!("seats#{sale}#")),
        None => request,
    }
}

fn without_puts(mut transaction: Request, partition_prefix: &str) -> Request {
    if let Some(actions) = transaction.body.get_mut("TransactItems").and_then(Value::as_array_mut) {
        actions.retain(|action| !Target::of(&action["Put"]["Item"]).pk.starts_with(partition_prefix));
    }
    Request::new(
        transaction.function,
        transaction.operation,
        transaction.body,
        transaction.sent_at,
    )
}

/// Those within a transaction.
fn puts(request: &mut Request) -> impl Iterator<Item = &mut Value> {
    let actions = request.body.get_mut("TransactItems").and_then(Value::as_array_mut);
    actions.into_iter().flatten().filter_map(|action| action.get_mut("Put"))
}

fn seat_puts(request: &mut Request) -> impl Iterator<Item = &mut Value> {
    puts(request).filter(|put| Target::of(&put["Item"]).is_seat())
}

fn clear_masks(request: &mut Request) {
    for put in seat_puts(request) {
        put["Item"]["mask"]["B"] = data_encoding::BASE64.encode(&[0; 16]).into();
    }
}

fn drop_condition(write: &mut Value, is_unused: impl Fn(&str) -> bool) {
    let Some(fields) = write.as_object_mut() else { return };
    fields.remove("ConditionExpression");
    for name in ["ExpressionAttributeNames", "ExpressionAttributeValues"] {
        if let Some(placeholders) = fields.get_mut(name).and_then(Value::as_object_mut) {
            placeholders.retain(|placeholder, _| !is_unused(placeholder));
        }
    }
    fields.retain(|_, value| *value != json!({}));
}

fn drop_summary_condition(update: &mut Value) {
    drop_condition(update, |placeholder| {
        placeholder[1..].starts_with('r') || ["#pk", ":known"].contains(&placeholder)
    });
}

fn miss_reservation(request: &mut Request) {
    if request.targets.iter().any(|target| target.reservation().is_some()) {
        request.body["Key"]["sk"]["S"] = "nothing".into();
    }
}

fn miss_orders(query: &mut Request) {
    if query.touches("orders#") {
        query.body["ExpressionAttributeValues"][":pk"]["S"] = "nothing".into();
    }
}

fn zero_amount(order: &mut Value) {
    let mut doc = doc(order);
    doc["amount"] = 0.into();
    order["doc"]["S"] = doc.to_string().into();
}

fn use_reservation_as_token(request: &mut Request) {
    if let Some(id) = request.targets.iter().find_map(Target::reservation) {
        request.body["ClientRequestToken"] = id.into();
    }
}

fn hide(field: &str, mut reply: Reply) -> Reply {
    reply.body = reply.body.replace(&format!(r#"\"{field}\":"#), r#"\"unseen\":"#);
    reply
}

/// Shows every seat as cleared.
fn hide_pool(mut reply: Reply) -> Reply {
    let mut answer: Value = serde_json::from_str(&reply.body).unwrap_or_default();
    let items = answer.get_mut("Items").and_then(Value::as_array_mut);
    for seat in items.into_iter().flatten().filter(|item| Target::of(item).is_seat()) {
        seat["cleared"] = seat["version"].clone();
    }
    reply.body = answer.to_string();
    reply
}

fn hide_pause(mut reply: Reply) -> Reply {
    reply.body = reply.body.replace(r#"\"paused\":true"#, r#"\"paused\":false"#);
    reply
}
