//! A change to a sale, as its operator writes it.

use std::collections::BTreeMap;

use serde::{Deserialize, de::IgnoredAny};
use utoipa::ToSchema;

use super::{Challenge, Class, Definition, LastImport, PassengerType, RateLimit, Sale, Settings, Stop, last_import};
use crate::{Invalid, LocalTime, Refusal, SaleId, contact::ContactField, json::present};

/// Declares the patch with the fields that it shares with a definition. One that is left out stays as it is, and
/// null clears one that may be null.
macro_rules! patch {
    ($($(#[$attribute:meta])* $field:ident: [$($type:tt)*],)*) => {
        /// The fields to change: any of a definition's but `kind`. Those left out stay as they are.
        #[derive(Debug, Clone, Default, Deserialize, ToSchema)]
        #[serde(deny_unknown_fields)]
        pub struct SalePatch {
            /// If it is not the sale's current one, the answer is `changed`, unless the patch would change nothing.
            #[serde(default, deserialize_with = "present")]
            #[schema(nullable = false)]
            revision: Option<u64>,
            #[serde(default, deserialize_with = "present")]
            #[schema(nullable = false)]
            pub(super) paused: Option<bool>,
            /// Replaces the importer's record. That alone is no change of the sale, and makes no revision.
            #[serde(default, deserialize_with = "present")]
            #[schema(value_type = Object, required = false)]
            last_import: Option<LastImport>,
            #[serde(default)]
            #[schema(ignore, value_type = Option<String>)]
            kind: Option<IgnoredAny>,
            $(
                #[serde(default, deserialize_with = "present")]
                #[schema(value_type = $($type)*, required = false)]
                $(#[$attribute])*
                $field: Option<$($type)*>,
            )*
        }

        impl SalePatch {
            pub(super) fn applied_to(&self, definition: Definition) -> Result<Definition, Invalid> {
                Invalid::unless(self.kind.is_none(), "kind", "cannot change; define another sale")?;
                let patched = Definition {
                    kind: definition.kind,
                    last_import: None,
                    $($field: self.$field.clone().unwrap_or(definition.$field),)*
                };
                Ok(patched.with_defaults())
            }
        }
    };
}

patch! {
    name: [String],
    description: [Option<String>],
    image_url: [Option<String>],
    /// Replaces all of it.
    metadata: [BTreeMap<String, String>],
    listed: [bool],
    /// Not once the sale is live.
    currency: [String],
    opens_at: [LocalTime],
    /// Null removes the closing time.
    closes_at: [Option<LocalTime>],
    hold_seconds: [u32],
    limit_per_buyer: [Option<u32>],
    /// All of them. In a live sale their number stays.
    stops: [Vec<Stop>],
    /// All of them.
    continues_as: [Vec<SaleId>],
    /// All of them. A live sale keeps every class and carriage that it has, and its stock only grows.
    classes: [Vec<Class>],
    /// All of them.
    passenger_types: [Vec<PassengerType>],
    exchangeable: [Option<bool>],
    exchange_fee: [u64],
    refundable: [Option<bool>],
    refund_fee_percent: [u8],
    /// Not once the sale is live.
    real_name: [bool],
    collect: [Vec<ContactField>],
    signed_tickets: [bool],
    /// Not once the sale is live.
    high_volume: [bool],
    /// Turning it off ends every waiting entry.
    waitlist: [bool],
    offer_seconds: [Option<u32>],
    spread_seconds: [u32],
    challenge: [Challenge],
    challenge_difficulty: [u32],
    /// Null removes the limit.
    rate_limit: [Option<RateLimit>],
}

impl SalePatch {
    pub fn last_import(&self) -> Result<Option<&LastImport>, Invalid> {
        let record = self.last_import.as_ref();
        last_import::check(record).map(|()| record)
    }

    /// Passes unless it was written for another revision.
    pub(super) fn check_revision(&self, settings: &Settings) -> Result<(), Refusal> {
        match self.revision {
            Some(revision) if revision != settings.revision() => Err(Refusal::Changed(settings.revision())),
            _ => Ok(()),
        }
    }

    /// The settings to write if only the importer's record changes, so that it cannot outlast a deleted sale.
    pub fn settings_for_last_import(&self, sale: &Sale) -> Result<Settings, Refusal> {
        self.check_revision(&sale.settings)?;
        Ok(sale.settings.next_silently())
    }
}
