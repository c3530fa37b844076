//! What is stored in an item's `doc`: types of their own, apart from requests, views and the domain's values.
//!
//! A record is read without validation, so that a stricter rule for new input locks out no old data. A field is
//! never renamed or removed. A new one goes into a `since` section, and an item needs that format only while it
//! uses the field: whatever uses nothing new stays readable to earlier releases.

mod entries;
mod events;
mod exchange;
mod fares;
mod job;
mod people;
mod plain;
mod reservation;
pub(crate) mod route;
mod sale;
mod waiter;

pub(crate) use entries::{ItineraryRecord, OrderRecord, StationEntryRecord, WrittenOrder};
pub(crate) use events::{EventRecord, LaneRecord, LedgerRecord, PageRecord, RetryRecord, WebhookRecord};
pub(crate) use job::JobRecord;
pub(crate) use reservation::RefundRecord;
pub use reservation::ReservationRecord;
pub(crate) use sale::{DefinitionRecord, EditionRecord, SettingsRecord};
use serde::{Serialize, de::DeserializeOwned};
pub(crate) use waiter::WaiterRecord;

pub trait Record: Serialize + DeserializeOwned {
    type Value;

    fn of(value: &Self::Value) -> Self;

    fn value(self) -> Self::Value;

    /// The oldest format that can hold it.
    fn format(&self) -> u64 {
        1
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares the record of a domain struct, and the conversions between them. Each of the struct's fields must be
/// named, so none can be added without deciding how it is stored.
///
/// - `always`: written whatever its value.
/// - `since N`: left out while it is the default, and known from format `N` on.
/// - `elsewhere`: not in the record. It is read as the default.
macro_rules! record {
    (
        $(#[$doc:meta])*
        $visibility:vis struct $name:ident for $value:path {
            always { $($(#[$attribute:meta])* $field:ident: $type:ty,)* }
            $(since $format:literal { $($(#[$later_attribute:meta])* $later:ident: $later_type:ty,)* })*
            $(elsewhere { $($other:ident),* })?
        }
    ) => {
        $(#[$doc])*
        #[derive(PartialEq, serde::Serialize, serde::Deserialize)]
        $visibility struct $name {
            $($(#[$attribute])* $field: $type,)*
            $($(
                #[serde(default, skip_serializing_if = "super::is_default")]
                $(#[$later_attribute])*
                $later: $later_type,
            )*)*
        }

        impl super::Record for $name {
            type Value = $value;

            fn of(value: &$value) -> Self {
                Self {
                    $($field: super::Record::of(&value.$field),)*
                    $($($later: super::Record::of(&value.$later),)*)*
                }
            }

            fn value(self) -> $value {
                $value {
                    $($field: self.$field.value(),)*
                    $($($later: self.$later.value(),)*)*
                    $($($other: Default::default(),)*)?
                }
            }

            fn format(&self) -> u64 {
                let formats = [
                    $(self.$field.format(),)*
                    $($(if super::is_default(&self.$later) { 1 } else { self.$later.format().max($format) },)*)*
                ];
                formats.into_iter().max().unwrap_or(1)
            }
        }
    };
}
use record;
