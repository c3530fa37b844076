//! Conditional writes, alone or as one transaction, with one way of saying why they did not happen.
//!
//! Every write is conditional on the item being absent or of a format that this release knows.

use std::collections::HashMap;

use aws_sdk_dynamodb::{
    error::BuildError,
    operation::{
        delete_item::DeleteItemError, put_item::PutItemError, transact_write_items::TransactWriteItemsError,
        update_item::UpdateItemError,
    },
    types::{
        AttributeValue, CancellationReason, Delete, Put, ReturnValue, ReturnValuesOnConditionCheckFailure::AllOld,
        TransactWriteItem, Update,
    },
};
use futures_util::{FutureExt, StreamExt, stream};
use tokio::time::Instant;

use super::{Attributes, Item, MAX_IDLE_ROUNDS, number, pause_in_batch};
use crate::{Error, FAN_OUT, Result, Store, keys::Key, sdk::SendBy};

/// DynamoDB's limit for one transaction.
pub(crate) const MAX_ACTIONS: usize = 100;

/// One write. In its expressions `#name` stands for the attribute `name`.
#[derive(Debug, Clone)]
pub(crate) struct Write {
    action: Action,
    condition: String,
    values: Attributes,
}

#[derive(Debug, Clone)]
enum Action {
    Put(Item),
    Update(Key, String),
    Delete(Key),
}

/// What became of a write that was made alone.
pub(crate) enum Written {
    /// With the item as it now is, after an update.
    Done(Option<Item>),
    /// Its condition failed, on this item.
    Refused(Option<Item>),
}

impl Written {
    pub(crate) fn is_done(&self) -> bool {
        matches!(self, Self::Done(_))
    }
}

/// Why one write of a transaction cancelled it.
#[derive(Debug)]
pub(crate) enum Cause {
    /// Its condition failed, on this item.
    Condition(Option<Item>),
    /// Another transaction was writing the item.
    Conflict,
    Throttled,
}

impl Write {
    fn new(key: &Key, action: Action) -> Self {
        let condition = "(attribute_not_exists(#pk) OR #v <= :known)".to_owned();
        Self {
            action,
            condition,
            values: HashMap::new(),
        }
        .value(":known", number(key.kind().newest_format()))
    }

    pub(crate) fn put(item: Item) -> Self {
        Self::new(&item.key(), Action::Put(item))
    }

    pub(crate) fn create(item: Item) -> Self {
        Self {
            action: Action::Put(item),
            condition: "attribute_not_exists(#pk)".to_owned(),
            values: HashMap::new(),
        }
    }

    /// Puts an item whose counter `name` was `seen` when it was read. An absent item's is 0.
    pub(crate) fn replace(item: Item, name: &str, seen: u64) -> Self {
        match seen {
            0 => Self::create(item),
            _ => Self::put(item)
                .only_if(&format!("#{name} = :seen"))
                .value(":seen", number(seen)),
        }
    }

    /// Creates an absent item in its oldest format. `rest` follows a first `SET` action, so it starts with a comma or
    /// another keyword.
    pub(crate) fn update(key: Key, rest: &str) -> Self {
        let action = Action::Update(key.clone(), format!("SET #v = if_not_exists(#v, :format){rest}"));
        Self::new(&key, action).value(":format", number(key.kind().oldest_format()))
    }

    pub(crate) fn delete(key: Key) -> Self {
        Self::new(&key.clone(), Action::Delete(key))
    }

    /// Adds to the conditions that it has.
    pub(crate) fn only_if(mut self, condition: &str) -> Self {
        self.condition = format!("{} AND ({condition})", self.condition);
        self
    }

    pub(crate) fn value(mut self, name: &str, value: AttributeValue) -> Self {
        self.values.insert(name.to_owned(), value);
        self
    }

    /// DynamoDB refuses an empty map, and any entry that no expression uses.
    fn split(self) -> (Action, Expressions) {
        let update = if let Action::Update(_, expression) = &self.action {
            Some(expression)
        } else {
            None
        };
        let names = std::iter::once(&self.condition)
            .chain(update)
            .flat_map(|expression| expression.split('#').skip(1))
            .filter_map(|rest| rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next())
            .map(|name| (format!("#{name}"), name.to_owned()))
            .collect();
        let values = Some(self.values).filter(|values| !values.is_empty());
        (
            self.action,
            Expressions {
                condition: self.condition,
                names,
                values,
            },
        )
    }

    fn into_action(self, table: &str) -> std::result::Result<TransactWriteItem, BuildError> {
        let (action, expressions) = self.split();
        let wrapper = TransactWriteItem::builder();
        let wrapper = match action {
            Action::Put(item) => {
                let put = conditional!(Put::builder(), table, expressions);
                wrapper.put(put.set_item(Some(item.0)).build()?)
            }
            Action::Update(key, expression) => {
                let update = conditional!(Update::builder(), table, expressions);
                wrapper.update(
                    update
                        .set_key(Some(key.attributes()))
                        .update_expression(expression)
                        .build()?,
                )
            }
            Action::Delete(key) => {
                let delete = conditional!(Delete::builder(), table, expressions);
                wrapper.delete(delete.set_key(Some(key.attributes())).build()?)
            }
        };
        Ok(wrapper.build())
    }
}

struct Expressions {
    condition: String,
    names: HashMap<String, String>,
    values: Option<Attributes>,
}

/// The SDK's builders share these setters but no trait. The old item costs no read units.
macro_rules! conditional {
    ($builder:expr, $table:expr, $expressions:expr) => {
        $builder
            .table_name($table)
            .condition_expression($expressions.condition)
            .set_expression_attribute_names(Some($expressions.names))
            .set_expression_attribute_values($expressions.values)
            .return_values_on_condition_check_failure(AllOld)
    };
}
use conditional;

fn open(attributes: Option<Attributes>) -> Result<Option<Item>> {
    attributes
        .filter(|attributes| !attributes.is_empty())
        .map(Item::open)
        .transpose()
}

impl Store {
    pub(crate) async fn write(&self, write: Write) -> Result<Written> {
        let (action, expressions) = write.split();
        let table = &*self.table;
        let old = match action {
            Action::Put(item) => {
                let request = conditional!(self.client.put_item(), table, expressions).set_item(Some(item.0));
                let Err(error) = request.send().boxed().await else {
                    return Ok(Written::Done(None));
                };
                match error.as_service_error() {
                    Some(PutItemError::ConditionalCheckFailedException(old)) => old.item.clone(),
                    _ => return Err(error.into()),
                }
            }
            Action::Update(key, expression) => {
                let request = conditional!(self.client.update_item(), table, expressions);
                let request = request.set_key(Some(key.attributes())).update_expression(expression);
                let error = match request.return_values(ReturnValue::AllNew).send().boxed().await {
                    Ok(output) => return open(output.attributes).map(Written::Done),
                    Err(error) => error,
                };
                match error.as_service_error() {
                    Some(UpdateItemError::ConditionalCheckFailedException(old)) => old.item.clone(),
                    _ => return Err(error.into()),
                }
            }
            Action::Delete(key) => {
                let request =
                    conditional!(self.client.delete_item(), table, expressions).set_key(Some(key.attributes()));
                let Err(error) = request.send().boxed().await else {
                    return Ok(Written::Done(None));
                };
                match error.as_service_error() {
                    Some(DeleteItemError::ConditionalCheckFailedException(old)) => old.item.clone(),
                    _ => return Err(error.into()),
                }
            }
        };
        open(old).map(Written::Refused)
    }

    /// Makes each write alone, and passes over those whose own condition fails. BatchWriteItem would save calls, but
    /// no units, and it takes no conditions.
    pub(crate) async fn write_each(&self, writes: Vec<Write>) -> Result<()> {
        self.try_each(writes).await.map(drop)
    }

    /// The same, and says whether every condition held.
    pub(crate) async fn try_each(&self, mut writes: Vec<Write>) -> Result<bool> {
        let mut all_held = true;
        let mut idle_rounds = 0;
        while idle_rounds < MAX_IDLE_ROUNDS {
            let calls: Vec<_> = writes.iter().map(|write| self.write(write.clone())).collect();
            let outcomes: Vec<_> = stream::iter(calls).buffered(FAN_OUT).collect().await;
            let asked = writes.len();
            let mut undone = Vec::new();
            for (write, outcome) in writes.into_iter().zip(outcomes) {
                match outcome {
                    Err(error) if error.is_transient() => undone.push(write),
                    outcome => all_held &= outcome?.is_done(),
                }
            }
            if undone.is_empty() {
                return Ok(all_held);
            }
            idle_rounds += u32::from(undone.len() == asked);
            writes = undone;
            pause_in_batch(idle_rounds).await;
        }
        Err(Error::Throttled)
    }

    /// False if a condition failed, or someone else was writing one of the items.
    pub(crate) async fn all_or_none(&self, writes: Vec<Write>) -> Result<bool> {
        let causes = self.transact(writes, None).await?;
        if causes.iter().any(|(_, cause)| matches!(cause, Cause::Throttled)) {
            return Err(Error::Throttled);
        }
        Ok(causes.is_empty())
    }

    /// Makes all of the writes or none. If none, returns those that stood in the way, by their index. After
    /// `send_by`, the transaction is neither sent nor sent again.
    pub(crate) async fn transact(&self, writes: Vec<Write>, send_by: Option<Instant>) -> Result<Vec<(usize, Cause)>> {
        let writes = match <[Write; 1]>::try_from(writes) {
            // Alone, a write is just as atomic at half the price.
            Ok([write]) => {
                return match self.write(write).await {
                    Ok(Written::Done(_)) => Ok(Vec::new()),
                    Ok(Written::Refused(old)) => Ok(vec![(0, Cause::Condition(old))]),
                    Err(Error::WriteInProgress) => Ok(vec![(0, Cause::Conflict)]),
                    Err(error) => Err(error),
                };
            }
            Err(writes) => writes,
        };
        let actions: std::result::Result<_, _> =
            writes.into_iter().map(|write| write.into_action(&self.table)).collect();
        let actions = actions.map_err(|error| Error::Rejected(error.to_string()))?;
        let request = self.client.transact_write_items().set_transact_items(Some(actions));
        let Err(error) = request.customize().interceptor(SendBy(send_by)).send().boxed().await else {
            return Ok(Vec::new());
        };
        match error.as_service_error() {
            Some(TransactWriteItemsError::TransactionCanceledException(cancelled)) => {
                causes(cancelled.cancellation_reasons())
            }
            _ => Err(error.into()),
        }
    }
}

/// Never empty, since that would read as success.
fn causes(reasons: &[CancellationReason]) -> Result<Vec<(usize, Cause)>> {
    let mut causes = Vec::new();
    for (index, reason) in reasons.iter().enumerate() {
        let cause = match reason.code().unwrap_or("None") {
            "None" => continue,
            "ConditionalCheckFailed" => Cause::Condition(open(reason.item.clone())?),
            "TransactionConflict" => Cause::Conflict,
            "ThrottlingError" | "ProvisionedThroughputExceeded" => Cause::Throttled,
            code => {
                return Err(Error::Rejected(format!(
                    "{code}: {}",
                    reason.message().unwrap_or("no message")
                )));
            }
        };
        causes.push((index, cause));
    }
    if causes.is_empty() {
        Err(Error::WriteInProgress)
    } else {
        Ok(causes)
    }
}
