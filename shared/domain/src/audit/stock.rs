//! What must hold between seats, the directory, buyers' counts and the reservations that account for them.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Books, Findings, OwnerFact, ReservationFact, SeatFact, SummaryFact, quotas, reservation_fact::Stretch, revisions,
};
use crate::{BuyerId, MAX_LEGS, Mask, Span, directory::Reach};

pub(super) fn check(books: &Books, found: &mut Findings) {
    seats(books, found);
    for summary in &books.summaries {
        directory(books, summary, found);
    }
    counts(books, found);
    for reservation in books.reservations.values() {
        labels(books, reservation, found);
    }
}

pub(super) fn mask_of(seat: Option<&SeatFact>) -> Mask {
    Mask(seat.map_or(0, |seat| u128::from_str_radix(&seat.mask, 16).unwrap_or(u128::MAX)))
}

fn seats(books: &Books, found: &mut Findings) {
    let mut users: BTreeMap<(String, u32), Vec<&ReservationFact>> =
        books.seats.keys().map(|key| (key.clone(), Vec::new())).collect();
    let unit_owners: Vec<ReservationFact> = books
        .reservations
        .values()
        .filter_map(quotas::as_owner_of_units)
        .collect();
    for fact in books.reservations.values().chain(&unit_owners) {
        let owned = fact.claims().into_iter().map(|claim| claim.seat);
        for index in owned.chain(fact.released.iter().copied()).collect::<BTreeSet<_>>() {
            users.entry((fact.class.clone(), index)).or_default().push(fact);
        }
    }
    for (key, users) in &users {
        let stored = books.seats.get(key);
        if !stored
            .iter()
            .flat_map(|seat| &seat.owners)
            .any(|owner| books.is_unreadable(owner.reservation))
        {
            seat(key, stored, users, found);
        }
    }
}

/// Holds one seat against every reservation that owns it or once did.
fn seat((class, index): &(String, u32), stored: Option<&SeatFact>, users: &[&ReservationFact], found: &mut Findings) {
    let subject = stored.map_or_else(
        || format!("{class} seat {index}"),
        |seat| format!("{class} {}", seat.name),
    );
    let version = stored.map_or(0, |seat| seat.version);
    let witness = format!("{version} {}", revisions(users));
    let mut report = |rule, detail| found.add(rule, &subject, detail, Some(&witness));

    let times = |list: &[u32]| list.iter().filter(|seat| *seat == index).count();
    let claim = |fact: &&ReservationFact| {
        let reservation = fact.id;
        let here = fact.claims().into_iter().filter(|claim| claim.seat == *index);
        here.map(move |Stretch { from, to, .. }| OwnerFact { reservation, from, to })
    };
    let claims: Vec<OwnerFact> = users.iter().flat_map(claim).collect();
    for (place, one) in claims.iter().enumerate() {
        for other in claims[..place]
            .iter()
            .filter(|other| one.from < other.to && other.from < one.to)
        {
            let leg = one.from.max(other.from);
            report(
                "double_sale",
                format!(
                    "leg {leg} is owned by both {} and {}",
                    other.reservation, one.reservation
                ),
            );
        }
    }

    let union = claims
        .iter()
        .filter_map(|claim| Span::new(claim.from, claim.to))
        .fold(Mask::default(), Mask::with);
    if mask_of(stored) != union {
        report(
            "mask",
            format!(
                "its mask is {:#b}, but its live reservations make {:#b}",
                mask_of(stored).0,
                union.0
            ),
        );
    }
    let owners = stored.map_or(&[][..], |seat| &seat.owners);
    for owner in owners.iter().filter(|owner| !claims.contains(owner)) {
        report(
            "owners",
            format!("it names {} as an owner, which does not own it", owner.reservation),
        );
    }
    for claim in claims.iter().filter(|claim| !owners.contains(claim)) {
        report(
            "owners",
            format!("{} owns it, but is not among its owners", claim.reservation),
        );
    }
    let changes = claims.len() + 2 * users.iter().map(|fact| times(&fact.released)).sum::<usize>();
    if version != changes as u64 {
        report("version", format!("it is at version {version} after {changes} changes"));
    }
}

/// A summary that understates a block would strand its seats.
fn directory(books: &Books, summary: &SummaryFact, found: &mut Findings) {
    let indexes = summary.first..summary.first.saturating_add(summary.seats);
    let masks: Vec<Mask> = indexes
        .map(|index| mask_of(books.seats.get(&(summary.class.clone(), index))))
        .collect();
    let actual = Reach::of_masks(&masks, summary.reach.len().min(MAX_LEGS.into()) as u8);
    if let Some(stop) = actual
        .0
        .iter()
        .zip(&summary.reach)
        .position(|(actual, said)| actual > said)
    {
        let subject = format!("{} block from seat {}", summary.class, summary.first);
        let detail = format!("the directory hides a seat that is free from stop {stop}");
        found.add("directory", &subject, detail, Some(&summary.releases.to_string()));
    }
}

fn counts(books: &Books, found: &mut Findings) {
    let mut buyers = BTreeMap::<&BuyerId, Vec<&ReservationFact>>::new();
    for fact in books.reservations.values().filter(|fact| fact.limit.is_some()) {
        buyers.entry(&fact.buyer).or_default().push(fact);
    }
    for (buyer, reservations) in buyers {
        let (counted, version) = books
            .counts
            .get(buyer)
            .map(|count| (count.items, count.version))
            .unwrap_or_default();
        let live = reservations.iter().map(|fact| fact.owns.len() as i64).sum::<i64>();
        let limit = reservations
            .iter()
            .filter_map(|fact| fact.limit)
            .min()
            .unwrap_or(u32::MAX);
        // A limit that was lowered, or came later, takes nothing from anyone.
        let allowed = reservations.iter().map(|fact| i64::from(fact.allowance)).sum::<i64>() + i64::from(limit);
        let is_over = live > allowed && books.sale.changed_at.is_none();
        if counted != live || is_over {
            let detail = format!("has {live} items, is counted as having {counted}, and may have {limit}");
            found.add(
                "count",
                &format!("buyer {buyer}"),
                detail,
                Some(&format!("{version} {}", revisions(&reservations))),
            );
        }
    }
}

/// A ticket with another seat's label sends two passengers to one seat.
fn labels(books: &Books, fact: &ReservationFact, found: &mut Findings) {
    for (index, shown) in fact.owns.iter().zip(&fact.seat_names) {
        if let Some(seat) = books
            .seats
            .get(&(fact.class.clone(), *index))
            .filter(|seat| seat.name != *shown)
        {
            let detail = format!("it owns {}, and its ticket says {shown}", seat.name);
            found.add(
                "label",
                &format!("reservation {}", fact.id),
                detail,
                Some(&revisions(&[fact])),
            );
        }
    }
}
