//! An offer's quota is stock too: units of a hidden class, of which each item takes one in its sale's own transaction.
//! So it has no counter for a crowd to queue on, and returns by the same step as the seat.

use super::{Class, Definition, Numbering, Offer, Plan, plan::BLOCK_SEATS};
use crate::{Block, Invalid, Span};

/// Selling from a lowered quota needs all of its units read.
const MAX_LOWERED: u32 = 100_000;
/// Keeps the stored edition within an item.
const MAX_PAST_QUOTAS: usize = 100;

/// What an offer's earlier editions leave behind.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PastQuota {
    pub class: String,
    pub offer: String,
    /// Units up to here may be taken.
    pub highest: u32,
    /// Whether it has been on sale without a quota, so that some of its items have no unit.
    pub was_uncounted: bool,
}

#[derive(Debug)]
pub(super) struct Quota {
    pub(super) class: String,
    pub(super) offer: String,
    /// 0 once the offer has been removed. `None` if it no longer has one.
    pub(super) size: Option<u32>,
    pub(super) highest: u32,
    pub(super) units: Class,
    pub(super) plan: Plan,
}

/// No class's id has a colon.
pub fn hidden_class(class: &str, offer: &str) -> String {
    format!("{class}:{offer}")
}

pub(crate) fn is_hidden_class(class: &str) -> bool {
    class.contains(':')
}

fn offer_in<'a>(definition: &'a Definition, quota: &PastQuota) -> Option<&'a Offer> {
    let class = definition.classes.iter().find(|class| class.id == quota.class)?;
    class.offer(&quota.offer).ok()
}

/// The past with this definition in it.
fn including(past: &[PastQuota], definition: &Definition) -> Vec<PastQuota> {
    let mut all = past.to_vec();
    for class in &definition.classes {
        for offer in &class.offers {
            let place = all
                .iter()
                .position(|known| (&known.class, &known.offer) == (&class.id, &offer.id));
            let known = place.map(|place| all.remove(place));
            all.push(PastQuota {
                class: class.id.clone(),
                offer: offer.id.clone(),
                highest: offer
                    .quota
                    .unwrap_or(0)
                    .max(known.as_ref().map_or(0, |known| known.highest)),
                was_uncounted: offer.quota.is_none() || known.is_some_and(|known| known.was_uncounted),
            });
        }
    }
    all
}

/// What a live sale's `next` definition does not tell by itself, or why its quotas could not hold.
pub(super) fn past_before(
    next: &Definition,
    current: &Definition,
    past: &[PastQuota],
) -> Result<Vec<PastQuota>, Invalid> {
    let mut kept = Vec::new();
    for known in including(past, current) {
        let quota = offer_in(next, &known).map(|offer| offer.quota);
        let refuse = |why: &str| {
            let detail = format_args!(
                "offer {} of class {} {why}; put an offer with a new id in its place",
                known.offer, known.class
            );
            Err(Invalid::new("classes", detail))
        };
        let is_told_by_next = match quota {
            Some(Some(_)) if known.was_uncounted => {
                return refuse("has been on sale without a quota, and cannot get one");
            }
            Some(Some(quota)) if quota < known.highest && known.highest > MAX_LOWERED && quota > 0 => {
                return refuse(&format!(
                    "has had a quota above {MAX_LOWERED}, which cannot be lowered but to 0"
                ));
            }
            Some(quota) => quota.unwrap_or(0) >= known.highest,
            None => false,
        };
        kept.extend((!is_told_by_next).then_some(known));
    }
    let detail =
        format_args!("can have at most {MAX_PAST_QUOTAS} offers that were removed, or whose quota was lowered");
    Invalid::unless(kept.len() <= MAX_PAST_QUOTAS, "classes", detail).map(|()| kept)
}

impl Quota {
    /// Of every offer that has one, or has had one.
    pub(super) fn all(definition: &Definition, past: &[PastQuota], generation: u32) -> Result<Vec<Self>, Invalid> {
        let mut quotas = Vec::new();
        for known in including(past, definition) {
            let size = offer_in(definition, &known).map_or(Some(0), |offer| offer.quota);
            if known.was_uncounted && known.highest == 0 {
                continue;
            }
            // In whole blocks, so that no summary in the directory hides the units of a raised quota.
            let blocks = known.highest.div_ceil(BLOCK_SEATS).max(1);
            let units = Class {
                id: hidden_class(&known.class, &known.offer),
                stock: Some(blocks.saturating_mul(BLOCK_SEATS)),
                ..Class::default()
            };
            quotas.push(Self {
                class: known.class,
                offer: known.offer,
                size,
                highest: known.highest,
                plan: Plan::new(&units, 1, &Numbering::default(), generation)?,
                units,
            });
        }
        Ok(quotas)
    }
}

/// The first unit that may be sold of a quota that was lowered to `size`, given all its blocks in order.
///
/// For each unit that is still taken above the quota, the lowest free one within it is kept off sale. Whoever sells the
/// lowest unit has seen that many free ones below it, and nobody takes those. So the quota holds with no common item to
/// write, and however old each seller's floor is.
pub fn floor(blocks: &[Block], size: u32) -> u32 {
    let units = || blocks.iter().flat_map(Block::indexed);
    let above = units()
        .filter(|(index, unit)| *index >= size && !unit.mask.fits(Span::UNIT))
        .count();
    let mut free = units().filter(|(index, unit)| *index < size && unit.mask.fits(Span::UNIT));
    free.nth(above)
        .map_or(size, |(index, _)| if above == 0 { 0 } else { index })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::{
        Seat,
        fixtures::{NOW, amend, goods, try_amend},
    };

    fn offering(offers: Value) -> Value {
        json!({"classes": [{"id": "c", "stock": 500_000, "price": 1, "offers": offers}]})
    }

    fn with_quota(quota: Option<u32>) -> Value {
        offering(json!([{"id": "o", "percent": 50, "quota": quota}]))
    }

    #[test]
    fn a_lowered_quota_sells_only_what_it_has_left() {
        // x is a unit that is taken.
        for (units, size, expected) in [
            ("..x.....", 4, 0),
            ("..x..x..", 4, 1),
            (".x..xx..", 4, 3),
            ("..x.xxxx", 4, 4),
        ] {
            let seats = units
                .chars()
                .map(|unit| if unit == 'x' { Seat::FULL } else { Seat::default() });
            let block = Block {
                number: 0,
                first: 0,
                seats: seats.collect(),
                damage: Default::default(),
            };
            assert_eq!(floor(&[block], size), expected, "{units}");
        }
    }

    #[test]
    fn units_that_may_be_taken_are_remembered_through_lowering_and_removal() {
        let lowered = amend(&goods(with_quota(Some(200))), with_quota(Some(10)));
        let back = amend(&amend(&lowered, offering(json!([]))), with_quota(Some(100)));
        let quota = back.quota("c", "o").unwrap();
        assert_eq!(
            (quota.size, quota.is_lowered, quota.units.plan.seats()),
            (100, true, 256)
        );
        assert_eq!(amend(&back, with_quota(Some(200))).edition().past_quotas, []);
    }

    #[test]
    fn a_quota_that_could_not_hold_is_refused_with_the_way_out() {
        let once_uncounted = amend(
            &amend(&goods(with_quota(Some(5))), with_quota(None)),
            offering(json!([])),
        );
        for sale in [
            goods(with_quota(None)),
            once_uncounted,
            goods(with_quota(Some(100_001))),
        ] {
            let refusal = try_amend(&sale, with_quota(Some(5)), NOW).unwrap_err();
            assert!(refusal.to_string().contains("a new id"), "{refusal}");
        }
    }
}
