//! Seats a hold that was paid after it had expired: on each train the seats that it had, or else any of its class, with
//! its quota won again.

use berth_domain::{Placement, Refusal, Reservation, Sale, reservation::Segment, wish::Wish};

use crate::{
    Engine, Error, Result, catalog,
    exchange::Old,
    pay::{Confirming, Failure, Paying},
    support::{
        memory::Aged,
        part::Part,
        seating::{Seated, Seating, Tries},
    },
};

const NO_ROOM: Confirming = Confirming::Failed(Failure::NoRoom);

pub(crate) async fn retake(paying: &Paying<'_>, expired: &Reservation, mut old: Option<Old>) -> Result<Confirming> {
    let engine = paying.engine;
    let Some(sales) = sales_that_take_it(engine, expired).await? else {
        return Ok(NO_ROOM);
    };
    let mut confirmed = expired.clone();
    let mut plans = Vec::new();
    for (sale, segment) in sales.iter().zip(expired.segments.iter()) {
        confirmed.follow(&sale.value, engine.now());
        let stock = sale.value.stock(Some(&segment.class));
        plans.push(stock.map_err(|invalid| Error::Damaged(invalid.to_string()))?.plan);
    }
    paying.accept(&mut confirmed, old.as_mut());
    let place = |placements: &[Vec<Placement>]| {
        let mut placed = confirmed.clone();
        for ((segment, plan), placements) in placed.segments.iter_mut().zip(&plans).zip(placements) {
            segment.place(plan, placements);
        }
        placed
    };

    // Each round but the last gives up the same seats on at least one train.
    let mut wishes: Vec<Wish> = expired.segments.iter().map(same_seats).collect();
    for _ in 0..=wishes.len() {
        let parts = sales.iter().zip(&wishes).enumerate();
        let parts: Vec<Part<'_>> = parts
            .map(|(segment, (sale, wish))| Part { sale, wish, segment })
            .collect();
        let seating = Seating {
            before: Some(expired),
            ..Seating::new(engine, &parts, &place)
        };
        let seating = seating.replacing(
            old.as_ref().map(|old| &old.stored),
            old.as_ref().map(|old| old.current.clone()),
        );
        match seating.run(&mut Tries::default()).await {
            Ok(Seated::Won(confirmed)) => {
                let same_seats = wishes.iter().all(|wish| !wish.seats.is_empty());
                tracing::info!(reservation = %confirmed.id, same_seats, "late payment confirmed");
                return Ok(Confirming::Done(confirmed));
            }
            Ok(Seated::ReservationChanged(_) | Seated::SaleChanged) => return Ok(Confirming::Changed),
            Ok(Seated::SoldOut { .. }) => break,
            Err(Error::Refused(refusal)) if matches!(refusal.cause(), Refusal::SeatTaken { .. }) => {
                wishes[refusal.segment().unwrap_or(0)].seats.clear();
            }
            Err(Error::Damaged(_)) => wishes.iter_mut().for_each(|wish| wish.seats.clear()),
            Err(error) if error.refusal().is_some_and(leaves_no_room) => break,
            Err(error) => return Err(error),
        }
    }
    Ok(NO_ROOM)
}

/// They are read afresh, since the refund that follows from a pause cannot be taken back.
async fn sales_that_take_it(engine: &Engine, expired: &Reservation) -> Result<Option<Vec<Aged<Sale>>>> {
    let mut sales = Vec::new();
    for segment in expired.segments.iter() {
        match catalog::current(engine, &segment.sale).await {
            Ok(sale) if sale.value.takes_late_payments(segment.span, engine.now()) => sales.push(sale),
            Ok(_) | Err(Error::Refused(Refusal::NotFound(_))) => return Ok(None),
            Err(error) => return Err(error),
        }
    }
    Ok(Some(sales))
}

/// Passengers who were to change seats are seated anew, which may spare them that.
fn same_seats(segment: &Segment) -> Wish {
    let seats = segment.items.iter().filter(|_| segment.seat_changes() == 0);
    Wish {
        offer: segment.offer.clone(),
        seats: seats.map(|item| item.slot.seat).collect(),
        ..Wish::like(segment, segment.items.len())
    }
}

fn leaves_no_room(refusal: &Refusal) -> bool {
    use Refusal::*;
    matches!(
        refusal,
        SoldOut | LimitReached(_) | PassengerConflict(_) | TooManyJourneys(_) | TooManyWrites
    )
}
