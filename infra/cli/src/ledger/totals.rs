//! The ledger's sums for each currency and provider, in minor units.

use std::collections::BTreeMap;

use anyhow::Context;
use berth_domain::{Timestamp, ledger::EntryKind, text::money};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    listing::Column::{self, Code, Plain},
    output,
};

pub(super) const COLUMNS: &[Column] = &[
    Plain("currency"),
    Code("provider"),
    Plain("entries"),
    Plain("payments"),
    Plain("refunds"),
    Plain("refunds_reversed"),
    Plain("net"),
];

/// What the totals need of an entry. One of an unknown kind is refused, since leaving it out would make them wrong.
#[derive(Deserialize)]
pub(super) struct Movement {
    pub(super) at: Timestamp,
    kind: EntryKind,
    amount: i64,
    currency: String,
    provider: String,
}

impl Movement {
    /// Negative for money that went out.
    pub(super) fn net(&self) -> i64 {
        match self.kind {
            EntryKind::Payment | EntryKind::RefundReversed => self.amount,
            EntryKind::Refund => self.amount.saturating_neg(),
        }
    }
}

#[derive(Default)]
struct Sums {
    entries: u64,
    payments: i64,
    refunds: i64,
    refunds_reversed: i64,
    net: i64,
}

/// By currency and provider.
#[derive(Default)]
pub(super) struct Totals(BTreeMap<(String, String), Sums>);

impl Totals {
    pub(super) fn add(&mut self, movement: Movement) -> anyhow::Result<()> {
        let too_large = "a total is too large to count; ask for fewer days";
        let net = movement.net();
        let sums = self.0.entry((movement.currency, movement.provider)).or_default();
        let of_its_kind = match movement.kind {
            EntryKind::Payment => &mut sums.payments,
            EntryKind::Refund => &mut sums.refunds,
            EntryKind::RefundReversed => &mut sums.refunds_reversed,
        };
        *of_its_kind = of_its_kind.checked_add(movement.amount).context(too_large)?;
        sums.net = sums.net.checked_add(net).context(too_large)?;
        sums.entries += 1;
        Ok(())
    }

    pub(super) fn rows(&self) -> Vec<Value> {
        let rows = self.0.iter().map(|((currency, provider), sums)| {
            json!({
                "currency": currency,
                "provider": provider,
                "entries": sums.entries,
                "payments": sums.payments,
                "refunds": sums.refunds,
                "refunds_reversed": sums.refunds_reversed,
                "net": sums.net,
            })
        });
        rows.collect()
    }

    /// Writes them for people, to standard error.
    pub(super) fn note(&self) {
        if self.0.is_empty() {
            output::note("No money moved on those days.");
        }
        for ((currency, provider), sums) in &self.0 {
            let signed = |sum: i64| {
                let sign = if sum < 0 { "-" } else { "" };
                format!("{sign}{}", money(sum.unsigned_abs(), currency))
            };
            output::note(format_args!(
                "{provider}: net {}; payments {}, refunds {}, refunds reversed {}",
                signed(sums.net),
                signed(sums.payments),
                signed(sums.refunds),
                signed(sums.refunds_reversed),
            ));
        }
    }
}
