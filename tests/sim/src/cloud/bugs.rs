//! Makes a DynamoDB call, and its reply, what they would be if the product had the planted bug.

use berth_local::wire::Reply;
use berth_runtime::Function;
use serde_json::{Value, json};

use super::{
    Cloud,
    request::{Request, Target},
};
use crate::Bug;

/// The two classes of the workload's sales, as they appear in a partition key.
const FIRST_CLASS: &str = "#first#";
const SECOND_CLASS: &str = "#second#";

impl Cloud {
    pub(super) async fn dynamo_with_bug(&self, bug: Bug, mut request: Request) -> Reply {
        let by_sell = request.function == Function::Sell;
        let is_order = request.operation == "PutItem" && request.touches("orders#");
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
                return hide_cancellation(self.dynamo(request).await);
            }
            Bug::JobsMissOrders if request.function == Function::Sweeper && request.operation == "Query" => {
                miss_orders(&mut request);
            }
            _ => {}
        }
        self.dynamo(request).await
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

fn seat_puts(request: &mut Request) -> impl Iterator<Item = &mut Value> {
    let actions = request.body.get_mut("TransactItems").and_then(Value::as_array_mut);
    let puts = actions.into_iter().flatten().filter_map(|action| action.get_mut("Put"));
    puts.filter(|put| Target::of(&put["Item"]).is_seat())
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
    let mut doc: Value = serde_json::from_str(order["doc"]["S"].as_str().unwrap_or_default()).unwrap_or_default();
    doc["amount"] = 0.into();
    order["doc"]["S"] = doc.to_string().into();
}

fn use_reservation_as_token(request: &mut Request) {
    if let Some(id) = request.targets.iter().find_map(Target::reservation) {
        request.body["ClientRequestToken"] = id.into();
    }
}

fn hide_cancellation(mut reply: Reply) -> Reply {
    reply.body = reply.body.replace(r#"\"cancellation\":"#, r#"\"unseen\":"#);
    reply
}

fn hide_pause(mut reply: Reply) -> Reply {
    reply.body = reply.body.replace(r#"\"paused\":true"#, r#"\"paused\":false"#);
    reply
}
