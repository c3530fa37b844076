//! Items and their attributes. Only what a condition or an index needs is an attribute of its own; the rest is a
//! record, as JSON in `doc`.

use std::{collections::HashMap, fmt::Display, num::NonZeroU32, str::FromStr};

use aws_sdk_dynamodb::{primitives::Blob, types::AttributeValue};
use berth_domain::Timestamp;

use crate::{
    Error, ItemKind, Result, TTL_ATTRIBUTE,
    keys::{self, Key},
    records::Record,
};

const KEEP_EMPTIED_SECONDS: u32 = 3600;

pub(crate) type Attributes = HashMap<String, AttributeValue>;

pub(crate) fn text(value: impl Display) -> AttributeValue {
    AttributeValue::S(value.to_string())
}

pub(crate) fn number(value: impl Into<i128>) -> AttributeValue {
    AttributeValue::N(value.into().to_string())
}

pub(crate) fn binary(value: impl Into<Vec<u8>>) -> AttributeValue {
    AttributeValue::B(Blob::new(value))
}

impl Key {
    pub(crate) fn kind(&self) -> ItemKind {
        ItemKind::of(&self.pk, &self.sk)
    }

    pub(crate) fn attributes(&self) -> Attributes {
        HashMap::from([("pk".to_owned(), text(&self.pk)), ("sk".to_owned(), text(&self.sk))])
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Item(pub(crate) Attributes);

impl Item {
    /// An item in the oldest format of its kind, until it is given something that needs a newer one.
    pub(crate) fn new(key: &Key) -> Self {
        Self(key.attributes()).with("v", number(key.kind().oldest_format()))
    }

    /// Refuses what a later release wrote, before anything is read from it.
    pub(crate) fn open(attributes: Attributes) -> Result<Self> {
        let item = Self(attributes);
        let found = item.number("v")?;
        let known = ItemKind::of(item.key_part("pk"), item.key_part("sk")).newest_format();
        if found > known {
            Err(Error::NewerFormat { found, known })
        } else {
            Ok(item)
        }
    }

    /// Stands in for an item that is gone, for longer than any function runs. A slow put of that item must have a
    /// condition that this one fails; a slow update keeps its time to live.
    pub(crate) fn emptied(key: &Key, now: Timestamp) -> Self {
        Self::new(key).with(TTL_ATTRIBUTE, number(now.plus_seconds(KEEP_EMPTIED_SECONDS).seconds()))
    }

    pub(crate) fn with(mut self, name: &str, value: AttributeValue) -> Self {
        self.0.insert(name.to_owned(), value);
        self
    }

    /// Stores a value as its record, in the format that this needs.
    pub(crate) fn with_doc<R: Record>(self, value: &R::Value) -> Result<Self> {
        let record = R::of(value);
        let json = serde_json::to_string(&record).map_err(|error| self.damaged("doc", error))?;
        Ok(self.needing(record.format()).with("doc", AttributeValue::S(json)))
    }

    /// Raises its format to this, if it is older.
    pub(crate) fn needing(self, format: u64) -> Self {
        let own = self.number("v").unwrap_or(0);
        self.with("v", number(format.max(own)))
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub(crate) fn damaged(&self, name: &str, why: impl Display) -> Error {
        Error::Damaged(format!("`{name}` of item {}: {why}", self.key()))
    }

    pub(crate) fn key(&self) -> Key {
        keys::key(self.key_part("pk"), self.key_part("sk"))
    }

    fn key_part(&self, name: &str) -> &str {
        let part = self.0.get(name).and_then(|value| value.as_s().ok());
        part.map_or("", String::as_str)
    }

    pub(crate) fn text(&self, name: &str) -> Result<&str> {
        let value = self.0.get(name).and_then(|value| value.as_s().ok());
        value
            .map(String::as_str)
            .ok_or_else(|| self.damaged(name, "is not a string"))
    }

    pub(crate) fn parsed<T: FromStr>(&self, name: &str) -> Result<T> {
        self.text(name)?.parse().map_err(|_| self.damaged(name, "is malformed"))
    }

    pub(crate) fn number<T: FromStr>(&self, name: &str) -> Result<T> {
        let value = self.0.get(name).and_then(|value| value.as_n().ok()?.parse().ok());
        value.ok_or_else(|| self.damaged(name, "is not a whole number in range"))
    }

    /// A version or a count: low enough that counting on cannot overflow, and not 0, which stands for no item.
    pub(crate) fn counter(&self, name: &str) -> Result<u64> {
        self.number::<NonZeroU32>(name).map(|count| count.get().into())
    }

    pub(crate) fn binary(&self, name: &str) -> Result<&[u8]> {
        let value = self.0.get(name).and_then(|value| value.as_b().ok());
        value
            .map(Blob::as_ref)
            .ok_or_else(|| self.damaged(name, "is not binary"))
    }

    /// The error gives a position and not serde's message, which could quote a passenger's details.
    pub(crate) fn doc<R: Record>(&self) -> Result<R::Value> {
        match serde_json::from_str::<R>(self.text("doc")?) {
            Ok(record) => Ok(record.value()),
            Err(error) => Err(self.damaged("doc", format_args!("is unreadable at {}", error.column()))),
        }
    }
}
