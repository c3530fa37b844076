//! Moves passengers to other seats of their class: all of a reservation's, or none.

use berth_domain::{
    BuyerId, Placement, Refusal, Reservation, Sale, SaleId,
    job::{Job, JobId, JobKind, Stage},
    reservation::{Item, RequestMark},
    wish::{ReseatRequest, Wish},
};

use crate::{
    Engine, Error, Result, catalog,
    support::{
        memory::Aged,
        part::Part,
        sale_change::{self, Decision},
        seating::{Seated, Seating, Tries},
    },
};

/// A round is repeated only if the reservation or its sale changed under it.
const MAX_ROUNDS: usize = 6;

/// Moves a reservation to the seats that are named, or to any others that fit.
pub async fn reseat(
    engine: &Engine,
    mut current: Reservation,
    request: &ReseatRequest,
    by: &BuyerId,
    key: Option<&str>,
) -> Result<Reservation> {
    // Without a key, it still has to know its own write again if the reply was lost.
    let key = engine.dice.key_unless(key);
    let mark = RequestMark::new(by, &key, request);
    for _ in 0..MAX_ROUNDS {
        let index = request.segment_of(&current)?;
        let segment = &current.segments[index];
        let sale = catalog::current(engine, &segment.sale).await?;
        if current.has_answered(&mark)? {
            return Ok(current);
        }
        current.check_seated(index)?;
        let wish = request.resolve(segment, &sale.value)?;
        let seats_now = segment.remaining().flat_map(Item::slots).map(|slot| slot.seat);
        if wish.seats.iter().copied().eq(seats_now) {
            return Ok(current);
        }

        let moving = Move {
            engine,
            sale: &sale,
            reservation: &current,
            segment: index,
            mark: Some(&mark),
        };
        match moving.group(&wish).await? {
            Some(moved) => return Ok(moved),
            None => current = engine.store.reservation(current.id).await?,
        }
    }
    Err(Error::OutOfTries)
}

/// Starts the job that moves everyone out of a sale's withdrawn carriages.
pub async fn empty_carriages(engine: &Engine, sale: &SaleId, by: &BuyerId, key: Option<&str>) -> Result<Job> {
    let key = engine.dice.key_unless(key);
    let id = JobId::new(JobKind::Reseat, &[sale.as_str(), by.as_str(), &key]);
    sale_change::change(engine, sale, |sale| decide(engine, sale, &id)).await
}

async fn decide(engine: &Engine, sale: Sale, id: &JobId) -> Result<Decision<Job>> {
    if let Some(job) = engine.store.job(id).await? {
        return Ok(Decision::Leave(job));
    }
    // Following steps every reservation, so a late payment or a move that read the sale earlier loses its write.
    let stages = [Stage::Wait, Stage::Follow, Stage::Count, Stage::Reseat];
    let job = Job::new(id.clone(), JobKind::Reseat, Some(sale.id()), &stages, engine.now());
    Ok(Decision::start(job, sale.settings.while_emptying()))
}

/// Moves a reservation if it has a seat in a withdrawn carriage of this sale.
pub(crate) async fn move_out(engine: &Engine, id: &SaleId, mut current: Reservation) -> Result<()> {
    let Some(index) = current.segments.iter().position(|segment| segment.sale == *id) else {
        return Ok(());
    };
    for _ in 0..MAX_ROUNDS {
        let segment = &current.segments[index];
        let sale = catalog::current(engine, id).await?;
        if current
            .items_to_move_out(index, sale.value.stock(Some(&segment.class))?.plan)
            .is_empty()
        {
            return Ok(());
        }

        let moving = Move {
            engine,
            sale: &sale,
            reservation: &current,
            segment: index,
            mark: None,
        };
        match moving.group(&Wish::like(segment, segment.remaining().count())).await? {
            Some(_) => return Ok(()),
            None => current = engine.store.reservation(current.id).await?,
        }
    }
    Err(Error::OutOfTries)
}

struct Move<'a> {
    engine: &'a Engine,
    sale: &'a Aged<Sale>,
    reservation: &'a Reservation,
    segment: usize,
    mark: Option<&'a RequestMark>,
}

impl Move<'_> {
    /// Moves the whole group if there is room, so that it stays together, and else those of it who are in a withdrawn
    /// carriage. `None` if the reservation or its sale has changed.
    async fn group(&self, wish: &Wish) -> Result<Option<Reservation>> {
        let all = self.reservation.seated_items(self.segment);
        let stranded = self
            .reservation
            .items_to_move_out(self.segment, self.sale.value.stock(Some(&wish.class))?.plan);
        let mut seated = self.items(&all, wish).await?;
        if matches!(seated, Seated::SoldOut { .. }) && (1..all.len()).contains(&stranded.len()) {
            seated = self
                .items(
                    &stranded,
                    &Wish::like(&self.reservation.segments[self.segment], stranded.len()),
                )
                .await?;
        }
        match seated {
            Seated::Won(moved) => Ok(Some(*moved)),
            Seated::SoldOut { .. } => Err(Refusal::SoldOut.into()),
            Seated::ReservationChanged(_) | Seated::SaleChanged => Ok(None),
        }
    }

    async fn items(&self, items: &[usize], wish: &Wish) -> Result<Seated> {
        let Self {
            engine,
            sale,
            reservation,
            segment,
            mark,
        } = *self;
        let plan = sale.value.stock(Some(&wish.class))?.plan;
        let place = |placements: &[Vec<Placement>]| {
            let places = items.iter().zip(placements.iter().flatten());
            reservation.reseated(segment, plan, places, mark, engine.now())
        };
        // Any seats that fit means other seats, but a passenger who changes on the way may keep one of theirs.
        let may_keep_some = !wish.seats.is_empty() || wish.seat_changes > 0;
        let parts = [Part { sale, wish, segment }];
        let seating = Seating {
            before: Some(reservation),
            at_hand: reservation.seats_left_by(segment, if may_keep_some { items } else { &[] }),
            ..Seating::new(engine, &parts, &place)
        };
        seating.run(&mut Tries::default()).await
    }
}
