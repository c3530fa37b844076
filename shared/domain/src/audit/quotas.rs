//! Counts each quota from the reservations. Its units are held against those like any seat.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Books, Findings, QuotaFact, ReservationFact, paperwork::subject, revisions};
use crate::sale::quota::hidden_class;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct QuotaCount {
    pub class: String,
    pub offer: String,
    pub quota: u32,
    /// Items held or confirmed. It is more than the quota if that was lowered below it.
    pub taken: usize,
}

fn users<'a>(books: &'a Books, quota: &QuotaFact) -> Vec<&'a ReservationFact> {
    let uses = |fact: &&ReservationFact| {
        fact.class == quota.class && fact.offer.as_ref().is_some_and(|offer| offer.id == quota.offer)
    };
    books.reservations.values().filter(uses).collect()
}

/// An exchange that waits for its payment shares the old reservation's units.
fn items_of_its_own(fact: &ReservationFact) -> usize {
    fact.owns
        .len()
        .saturating_sub(fact.offer.as_ref().map_or(0, |offer| offer.borrowed))
}

pub(super) fn count(books: &Books, quota: &QuotaFact) -> QuotaCount {
    QuotaCount {
        class: quota.class.clone(),
        offer: quota.offer.clone(),
        quota: quota.quota,
        taken: users(books, quota).iter().map(|fact| items_of_its_own(fact)).sum(),
    }
}

pub(super) fn check(books: &Books, found: &mut Findings) {
    for quota in books.sale.quotas.iter().filter(|quota| !quota.is_lowered) {
        let users = users(books, quota);
        for fact in &users {
            let units = fact.offer.as_ref().map_or(0, |offer| offer.owns.len());
            if units != items_of_its_own(fact) {
                let detail = format!(
                    "has {} items at offer {}, and {units} of its quota",
                    fact.owns.len(),
                    quota.offer
                );
                found.add("quota", &subject(fact), detail, Some(&revisions(&[fact])));
            }
        }

        let taken = count(books, quota).taken;
        if taken > quota.quota as usize {
            let subject = format!("offer {} of {}", quota.offer, quota.class);
            let detail = format!("{taken} are taken of a quota of {}", quota.quota);
            found.add(
                "quota",
                &subject,
                detail,
                Some(&format!("{} {}", books.sale.revision, revisions(&users))),
            );
        }
    }
}

/// The reservation as an owner of its quota's units.
pub(super) fn as_owner_of_units(fact: &ReservationFact) -> Option<ReservationFact> {
    let offer = fact.offer.clone()?;
    Some(ReservationFact {
        class: hidden_class(&fact.class, &offer.id),
        from: 0,
        to: 1,
        owns: offer.owns,
        stretches: None,
        released: offer.released,
        ..fact.clone()
    })
}
